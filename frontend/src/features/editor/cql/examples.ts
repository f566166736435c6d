/** Queries to start from, written with the input's own fields. */
import { EVENT_TIME, type Field } from "@/components/results/types";

import { likelyKey, likelyNumbers, type Profile } from "../stages/proposals";
import { written } from "./language";

export interface Example {
  title: string;
  query: string;
}

export function examplesFor(input: Field[], profile?: Profile): Example[] {
  const [key, number] = [likelyKey(input, profile), likelyNumbers(input, profile)[0]].map(
    (field) => field && written(field.name),
  );
  const lines = (...all: (string | undefined)[]) => all.filter(Boolean).join("\n");
  const keys = key ? `${key}, ` : "";
  const examples = [
    {
      title: "A summary of each period",
      query: lines(
        "RSTREAM(",
        `  SELECT ${keys}count(*) AS total${number ? `,\n    avg(${number}) AS average` : ""}`,
        "  FROM input [Range 1 hour Slide 1 hour]",
        key && `  GROUP BY ${key}`,
        ")",
      ),
    },
    number && {
      title: "Each new highest value",
      query: lines(
        "ISTREAM(",
        `  SELECT ${keys}max(${number}) AS highest`,
        "  FROM input",
        key && `  GROUP BY ${key}`,
        ")",
      ),
    },
    key && {
      title: "Who has dropped out of the last ten minutes",
      query: lines("DSTREAM(", `  SELECT DISTINCT ${key}`, "  FROM input [Range 10 minutes]", ")"),
    },
    number && {
      title: "A dip and its recovery (MATCH_RECOGNIZE)",
      query: lines(
        "SELECT * FROM input MATCH_RECOGNIZE (",
        key && `  PARTITION BY ${key}`,
        `  MEASURES Top.${EVENT_TIME} AS started_at,`,
        `    LAST(Down.${number}) AS bottom`,
        "  PATTERN (Top Down+ Up)",
        `  DEFINE Down AS ${number} < PREV(${number}),`,
        `    Up AS ${number} >= Top.${number}`,
        ") AS dips",
      ),
    },
  ];
  return examples.filter((example) => typeof example === "object");
}
