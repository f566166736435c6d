// Settings that few people need, folded away.
import { Button, Stack } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";

/** It unfolds by itself when a problem lies inside it. */
export function MoreOptions({ needed, children }: { needed: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(needed);
  if (needed && !open) setOpen(true);
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <Stack gap="sm">
      <Button
        variant="transparent"
        size="compact-sm"
        px={0}
        leftSection={<Chevron size={14} />}
        style={{ alignSelf: "flex-start" }}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        More options
      </Button>
      {open && children}
    </Stack>
  );
}
