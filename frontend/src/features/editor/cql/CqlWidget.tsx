/** The box for a query, with examples to start from. */
import { indentUnit } from "@codemirror/language";
import { EditorView, lineNumbers } from "@codemirror/view";
import { Button, Group, Menu, Text } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";

import type { WidgetProps } from "@/components/forms/widget";

import { useStageScope } from "../stages/context";
import { CodeBox } from "../widgets/CodeBox";
import { Section } from "../widgets/parts";
import { examplesFor } from "./examples";
import { colours, complete } from "./language";

const LANGUAGE = [
  colours,
  lineNumbers(),
  indentUnit.of("  "),
  EditorView.theme({
    "&": { maxHeight: "50dvh" },
    ".cm-scroller": { minHeight: "180px", overflow: "auto", lineHeight: "1.55" },
    "& .cm-scroller .cm-gutters": { background: "none", border: "none", color: "var(--mantine-color-placeholder)" },
  }),
];

export function CqlWidget({ value = "", onChange, label, problem }: WidgetProps<string>) {
  const { input, items, functions } = useStageScope();
  const tables = [{ name: "input", kind: "the stage before", fields: input }, ...items];
  return (
    <Section label={label}>
      <div data-wide>
        <CodeBox
          {...{ value, onChange, label, problem }}
          example="SELECT * FROM input"
          language={LANGUAGE}
          complete={(context) => complete(context, tables, functions)}
        />
      </div>
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          The stage before is called <b>input</b>. Ctrl-Space lists what fits.
        </Text>
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="subtle" size="compact-xs" flex="none" rightSection={<IconChevronDown size={14} />}>
              Examples
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Label>Replace the query with</Menu.Label>
            {examplesFor(input).map(({ title, query }) => (
              <Menu.Item key={title} onClick={() => onChange(query)}>
                {title}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Group>
    </Section>
  );
}
