/** The mark of a type of stage: its own, or else its category's. */
import {
  IconArrowsJoin2,
  IconColumns3,
  IconFilter,
  IconGitFork,
  IconListTree,
  IconMathFunction,
  IconSum,
  type Icon,
} from "@tabler/icons-react";
import { createElement } from "react";

import { categoryIcon, categoryOf } from "@/components/gallery/categories";

import { useEditor } from "../context";
import { declarationOf } from "./known";

const ICONS: Record<string, Icon> = {
  filter: IconFilter,
  calculate: IconMathFunction,
  rules: IconGitFork,
  select: IconColumns3,
  summarize: IconSum,
  expand: IconListTree,
  lookup: IconArrowsJoin2,
};

export function StageIcon({ type }: { type: string }) {
  const { declarations } = useEditor();
  const glyph = ICONS[type] ?? categoryIcon(categoryOf(declarationOf(declarations, { type })));
  return createElement(glyph, { size: 16, stroke: 1.75, "aria-hidden": true });
}
