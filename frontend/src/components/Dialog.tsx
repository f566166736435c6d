// A dialog that does one thing: a short form or a question, its button, and why it failed.
import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useReturnFocus } from "@/lib/useReturnFocus";
import { ErrorAlert } from "./states";

interface Props {
  title: string;
  /** The words on its button. */
  action: string;
  danger?: boolean;
  busy: boolean;
  error: unknown;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, action, danger, busy, error, onSubmit, onClose, children }: Props) {
  useReturnFocus();
  return (
    <Modal opened title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit();
        }}
      >
        <Stack>
          {children}
          <ErrorAlert error={error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose} data-autofocus={danger || undefined}>
              Cancel
            </Button>
            <Button type="submit" color={danger ? "red.8" : undefined} loading={busy}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
