// Reading the JSON Schemas that the server's declarations give.

export interface JsonSchema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  maxItems?: number;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  "x-widget"?: string;
  "x-labels"?: Record<string, string>;
  [option: `x-${string}`]: unknown;
}

/** The schema with its references filled in, and "this or null" reduced to "this", at every depth. */
export function resolve(schema: JsonSchema, definitions = schema.$defs ?? {}): JsonSchema {
  const { $ref, $defs, anyOf, oneOf, ...rest } = schema;
  const own: JsonSchema = rest;
  const inner = (part: JsonSchema) => resolve(part, definitions);
  if ($ref) return inner({ ...definitions[$ref.replace("#/$defs/", "")], ...own });
  const choices = (oneOf ?? anyOf)?.filter((choice) => choice.type !== "null").map(inner);
  if (choices?.length === 1) return { ...choices[0], ...own };
  if (choices) own.oneOf = choices;
  if (own.items) own.items = inner(own.items);
  if (own.properties) {
    own.properties = Object.fromEntries(Object.entries(own.properties).map(([name, part]) => [name, inner(part)]));
  }
  return own;
}

/** The members of a union of objects, by their `type`. Empty for any other schema. */
export function variants(schema: JsonSchema): Map<string, JsonSchema> {
  const tagged = (schema.oneOf ?? []).filter((choice) => choice.properties?.type?.const !== undefined);
  return new Map(tagged.map((choice) => [String(choice.properties?.type?.const), choice]));
}

/** What a new, empty form holds: the tag of each object, and one row in each list that needs one. */
export function blank(schema: JsonSchema): unknown {
  if (schema.const !== undefined) return schema.const;
  if (schema.default != null) return schema.default;
  const [first] = variants(schema).values();
  if (first) return blank(first);
  if (schema.type === "array") return schema.items?.type === "string" ? [] : [blank(schema.items ?? {})];
  if (!schema.properties) return schema.enum?.[0];
  const needed = Object.entries(schema.properties).filter(
    ([name, part]) => schema.required?.includes(name) || part.const !== undefined,
  );
  return Object.fromEntries(
    needed.map(([name, part]) => [name, blank(part)]).filter(([, value]) => value !== undefined),
  );
}

/** Whether `location`, such as `fields[0].name`, is `path` or lies inside it. */
export function isWithin(location: string | null | undefined, path: string): boolean {
  return location != null && (location === path || location.startsWith(`${path}.`) || location.startsWith(`${path}[`));
}
