// Passing messages in the corner of the page.
import { notifications } from "@mantine/notifications";
import { problemOf } from "./api/client";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "teal", withBorder: true });
}

export function notifyError(error: unknown): void {
  notifications.show({ message: problemOf(error).message, color: "red", withBorder: true, autoClose: 10_000 });
}
