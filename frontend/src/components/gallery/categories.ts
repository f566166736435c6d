/** How the types of stage are grouped and found, by what their declarations say of them. */
import {
  type Icon,
  IconArrowsJoin2,
  IconArrowsRight,
  IconBell,
  IconChartHistogram,
  IconCircleDashed,
  IconCode,
  IconCopy,
  IconPuzzle,
  IconTool,
  IconTrendingUp,
  IconTrophy,
  IconWaveSawTool,
} from "@tabler/icons-react";

import type { Declared } from "@/lib/api/types";

/** In the gallery's order. Those of patterns, which pick out events, say what to try when nothing matches. */
const CATEGORIES: Record<string, { icon: Icon; advice?: string }> = {
  Basics: { icon: IconTool },
  Combine: { icon: IconArrowsJoin2 },
  Trends: { icon: IconTrendingUp, advice: "Try a smaller change, fewer steps or a longer time." },
  Sequences: { icon: IconArrowsRight, advice: "Check that each condition holds for some events, or allow more time." },
  Missing: {
    icon: IconCircleDashed,
    advice: "Nothing was missing for that long. Try a shorter time, or check any conditions.",
  },
  Duplicates: { icon: IconCopy, advice: "Try a longer time, or fewer fields that must be the same." },
  Anomalies: {
    icon: IconWaveSawTool,
    advice: "Try fewer standard deviations, or check that each group has enough events.",
  },
  Alarms: { icon: IconBell, advice: "Try a looser condition, or a shorter time if it has one." },
  Rankings: { icon: IconTrophy, advice: "Check that the field has values." },
  Statistics: { icon: IconChartHistogram },
  Expert: { icon: IconCode },
};

export const categoryOf = (declared?: Declared): string => String(declared?.schema["x-category"] ?? "Other");

export const questionOf = ({ schema, description }: Declared): string => String(schema["x-question"] ?? description);

export const categoryIcon = (category: string): Icon => CATEGORIES[category]?.icon ?? IconPuzzle;

export const adviceFor = (declared?: Declared): string | undefined => CATEGORIES[categoryOf(declared)]?.advice;

export const isPattern = (declared?: Declared): boolean => adviceFor(declared) !== undefined;

export function byCategory(stages: Declared[]): [category: string, stages: Declared[]][] {
  return [...new Set([...Object.keys(CATEGORIES), ...stages.map(categoryOf)])]
    .map((category): [string, Declared[]] => [category, stages.filter((stage) => categoryOf(stage) === category)])
    .filter(([, members]) => members.length > 0);
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** Those that have a word beginning with each of the text's, the likeliest first. A plural finds the singular too. */
export function searched(stages: Declared[], text: string): Declared[] {
  const typed = wordsOf(text).map((word) => word.replace(/(?<=...)s$/, ""));
  const fits = (about: string) => typed.every((word) => wordsOf(about).some((each) => each.startsWith(word)));
  const ranks = [
    (stage: Declared) => stage.title.toLowerCase() === text.trim().toLowerCase(),
    (stage: Declared) => fits(stage.title),
    (stage: Declared) => fits(`${stage.title} ${questionOf(stage)} ${stage.type}`),
    (stage: Declared) => fits(`${stage.title} ${questionOf(stage)} ${categoryOf(stage)} ${stage.description}`),
  ];
  return [...new Set(ranks.flatMap((rank) => stages.filter(rank)))];
}
