/** What stands in place of results: why there are none, and what to do. */
import { Center } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";

import { EmptyState } from "../states";

interface Props {
  icon: Icon;
  title: string;
  detail: string;
  children?: ReactNode;
}

export function Notice({ icon, title, detail, children }: Props) {
  return (
    <Center h="100%" role="status" style={{ overflowWrap: "anywhere" }}>
      <EmptyState icon={icon} title={title} actions={children}>
        {detail}
      </EmptyState>
    </Center>
  );
}
