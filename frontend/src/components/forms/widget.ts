// What a form hands to each of its controls.
import type { ComponentType } from "react";
import type { Problem, Settings } from "@/lib/api/types";
import type { JsonSchema } from "@/lib/jsonSchema";

export interface WidgetProps<T = unknown> {
  schema: JsonSchema;
  value: T | undefined;
  /** `undefined` removes the setting. */
  onChange: (value: T | undefined) => void;
  label: string;
  description?: string;
  required: boolean;
  /** Where the value is, as a problem's `location` writes it: `fields[0].formula`. */
  path: string;
  /** The object that holds the value. */
  siblings: Settings;
  /** The form's problem, if it is at this path or inside it. */
  problem?: Problem;
  /** That problem's message. */
  error?: string;
}

/** Controls by `x-widget`. Each knows the type of its own value. */
export type Widgets = Record<string, ComponentType<WidgetProps<any>>>; // eslint-disable-line @typescript-eslint/no-explicit-any
