/** Finds functions by their names and by what they do. */
import type { FunctionHelp } from "@/lib/api/types";

export function functionNamed(functions: FunctionHelp[], name = ""): FunctionHelp | undefined {
  return functions.find((each) => each.name === name || each.aliases.includes(name));
}

/** Those with every word somewhere, the nearest names first. */
export function searchFunctions(functions: FunctionHelp[], query: string): FunctionHelp[] {
  const words = query
    .toLowerCase()
    .split(/[\s(]+/)
    .filter(Boolean);
  const whole = words.join("_");
  const tests = [
    (name: string) => name === whole,
    (name: string) => name.startsWith(whole),
    (name: string) => words.every((word) => name.includes(word)),
  ];
  const rank = ({ name, aliases }: FunctionHelp) =>
    [...tests.map((test) => [name, ...aliases].some(test)), true].indexOf(true);
  return functions
    .filter(({ name, aliases, help, category }) => {
      const text = [name, ...aliases, help, category].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .toSorted((one, other) => rank(one) - rank(other));
}
