/** The small buttons and the frame that lists of rows share. */
import { ActionIcon, Button, Input, Stack, Tooltip } from "@mantine/core";
import { type Icon, IconPlus, IconX } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface IconButtonProps {
  label: string;
  icon: Icon;
  onClick: () => void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ label, icon: Glyph, onClick, pressed, disabled }: IconButtonProps) {
  return (
    <Tooltip label={label}>
      <ActionIcon
        size={26}
        aria-label={label}
        aria-pressed={pressed}
        variant={pressed ? "light" : "subtle"}
        bg={disabled ? "transparent" : undefined}
        {...{ onClick, disabled }}
      >
        <Glyph size={16} stroke={1.75} />
      </ActionIcon>
    </Tooltip>
  );
}

export function RemoveButton(props: Omit<IconButtonProps, "icon">) {
  return <IconButton icon={IconX} {...props} />;
}

export function AddButton({ children, onClick }: { children: ReactNode; onClick: () => void }) {
  return (
    <Button
      variant="subtle"
      size="compact-xs"
      leftSection={<IconPlus size={14} />}
      onClick={onClick}
      style={{ alignSelf: "flex-start" }}
    >
      {children}
    </Button>
  );
}

export function Section({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Input.Wrapper label={label} labelElement="div">
      <Stack gap={8} mt={2} role="group" aria-label={label}>
        {children}
      </Stack>
    </Input.Wrapper>
  );
}
