// The API's answers, by the names that the pages use.
import type { JsonSchema } from "../jsonSchema";

export type Kind = "stream" | "reference" | "map" | "connection" | "target" | "shape" | "exploration";
export type FieldType = "text" | "integer" | "number" | "boolean" | "timestamp" | "duration" | "list";
export type Role = "admin" | "analyst" | "viewer";
export type Settings = Record<string, unknown>;

export interface Field {
  name: string;
  type: FieldType;
}

export interface Problem {
  code: string;
  message: string;
  location: string | null;
  span?: [number, number];
  suggestion?: string;
}

/** An item as a bundle holds it. */
export interface Definition extends Settings {
  kind: Kind;
  name: string;
  description?: string;
  tags?: string[];
}

export interface Item {
  id: number;
  kind: Kind;
  name: string;
  description: string;
  tags: string[];
  owner: string | null;
  created_at: string;
  updated_at: string;
  favourite: boolean;
  revision: number;
  definition: Definition;
  fields: Field[] | null;
  published_version: number | null;
  draft_changed: boolean;
}

export interface Page<T> {
  results: T[];
  next: string | null;
}

export interface User {
  id: number;
  name: string;
  role: Role;
}

export interface Session {
  user: User | null;
  needs_setup: boolean;
}

export interface Declared {
  type: string;
  title: string;
  description: string;
  schema: JsonSchema;
}

export interface FunctionHelp {
  name: string;
  signature: string;
  category: string;
  help: string;
  example: string;
  summary: boolean;
  takes: FieldType[];
}

export interface Declarations {
  stages: Declared[];
  sources: Declared[];
  sinks: Declared[];
  functions: FunctionHelp[];
}

export interface Status {
  state: string;
  error: string | null;
  events: number;
  last_event_at: string | null;
  backlog: number;
  set_aside: number;
  late: number;
}

export interface Topology {
  nodes: { id: number; kind: Kind; name: string }[];
  edges: { source: number; target: number }[];
}

export interface SetAside {
  id: number;
  at: string;
  kind: "event" | "value";
  place: string;
  reason: string;
  text: string;
}

export interface Accepted {
  accepted: number;
  set_aside: number;
}

export interface Sample {
  fields: Field[];
  time_field: string | null;
  time_unit: string | null;
  rows: Settings[];
  problems: SetAside[];
}

export interface Rows {
  fields: Field[];
  rows: Settings[];
  total: number;
}

export interface Upload {
  path: string;
  name: string;
  size: number;
}

export interface Token {
  id: number;
  name: string;
  created_at: string;
  last_used_at: string | null;
}
