// The API's answers, by the names that the pages use. `make api-types` writes schema.d.ts from the OpenAPI document.
import type { JsonSchema } from "../jsonSchema";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Accepted = Schemas["Accepted"];
export type Field = Schemas["Field"];
export type FieldType = Schemas["FieldType"];
export type FunctionHelp = Schemas["FunctionHelp"];
export type Imported = Schemas["Imported"];
export type IssuedToken = Schemas["IssuedToken"];
export type ItemName = Schemas["ItemName"];
export type Kind = Schemas["ItemKind"];
export type Role = Schemas["Role"];
export type Rows = Schemas["Rows"];
export type Sample = Schemas["Sample"];
export type Session = Schemas["Session"];
export type SetAside = Schemas["SetAside"];
export type SetAsidePage = Schemas["SetAsidePage"];
export type Status = Schemas["Status"];
export type Tag = Schemas["Tag"];
export type Token = Schemas["Token"];
export type Topology = Schemas["Topology"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
export type Version = Schemas["Version"];

// The rest say more than the document can.

export type Settings = Record<string, unknown>;

/** An item as a bundle holds it. */
export interface Definition extends Settings {
  kind: Kind;
  name: string;
  description?: string;
  tags?: string[];
}

export type Item = Omit<Schemas["Item"], "definition"> & { definition: Definition };
export type Problem = Omit<Schemas["Problem"], "span"> & { span?: [number, number] };
export type Declared = Omit<Schemas["Declared"], "schema"> & { schema: JsonSchema };
export type Declarations = Record<"stages" | "sources" | "sinks", Declared[]> & { functions: FunctionHelp[] };

export interface Page<T> {
  results: T[];
  next: string | null;
}
