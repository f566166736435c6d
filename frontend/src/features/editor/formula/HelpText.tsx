/** A function's help, in which code stands between backticks. */
import { Code } from "@mantine/core";

export function HelpText({ text }: { text: string }) {
  return text.split("`").map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
