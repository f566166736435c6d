/** The mark of a type of stage. */
import {
  IconArrowsJoin2,
  IconColumns3,
  IconFilter,
  IconGitFork,
  IconMathFunction,
  IconPuzzle,
  IconSum,
  type Icon,
} from "@tabler/icons-react";

const ICONS: Record<string, Icon> = {
  filter: IconFilter,
  calculate: IconMathFunction,
  rules: IconGitFork,
  select: IconColumns3,
  summarize: IconSum,
  lookup: IconArrowsJoin2,
};

export function StageIcon({ type }: { type: string }) {
  const Glyph = ICONS[type] ?? IconPuzzle;
  return <Glyph size={16} stroke={1.75} aria-hidden />;
}
