/** The mark of a field's type. */
import {
  IconCalendarTime,
  IconDecimal,
  IconHash,
  IconHourglass,
  IconLetterCase,
  IconList,
  IconToggleLeft,
} from "@tabler/icons-react";

import type { FieldType } from "./types";

export const FIELD_TYPES = {
  text: { Icon: IconLetterCase, words: "Text" },
  integer: { Icon: IconHash, words: "Whole number" },
  number: { Icon: IconDecimal, words: "Number" },
  boolean: { Icon: IconToggleLeft, words: "True or false" },
  timestamp: { Icon: IconCalendarTime, words: "Date and time" },
  duration: { Icon: IconHourglass, words: "Length of time" },
  list: { Icon: IconList, words: "List" },
};

export function FieldTypeIcon({ type }: { type: FieldType }) {
  const { Icon, words } = FIELD_TYPES[type];
  return (
    <span title={words} style={{ display: "inline-flex", flex: "none", color: "var(--mantine-color-dimmed)" }}>
      <Icon size={16} stroke={type === "number" ? 2.25 : 1.75} aria-hidden />
    </span>
  );
}
