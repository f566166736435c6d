// Text to be copied exactly, with its button.
import { ActionIcon, Box, Code, Tooltip } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";

export function CopyBox({ what, text }: { what: string; text: string }) {
  const { copy, copied, error } = useClipboard();
  return (
    <Box pos="relative">
      <Code block pr={44} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }} aria-label={what}>
        {text}
      </Code>
      <Tooltip label={error ? "Select the text and press Ctrl+C" : copied ? "Copied" : "Copy"}>
        <ActionIcon
          pos="absolute"
          top={5}
          right={5}
          aria-label={`Copy ${what.toLowerCase()}`}
          onClick={() => copy(text)}
        >
          {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        </ActionIcon>
      </Tooltip>
    </Box>
  );
}
