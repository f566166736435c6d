// A table of an item's first or latest rows, which says how many there are in all.
import { Box, Divider, Stack, Text } from "@mantine/core";
import type { Rows } from "@/lib/api/types";
import { formatCount, plural } from "./results/format";
import { ResultsTable } from "./results/ResultsTable";

export function SomeRows({ fields, rows, total, time_zone: timeZone, latest }: Rows & { latest?: boolean }) {
  const feed = latest ? { total, epoch: 0, moving: true } : undefined;
  return (
    <Stack h="100%" mih={0} gap={0}>
      <Box flex={1} mih={0}>
        <ResultsTable {...{ fields, rows, timeZone, feed }} />
      </Box>
      <Divider color="var(--osa-line)" />
      <Text c="dimmed" size="xs" px="sm" py={6}>
        {total > rows.length && `The ${latest ? "latest" : "first"} ${formatCount(rows.length)} of `}
        {plural(total, "row")}
        {fields.some((field) => field.type === "timestamp") && ` · Times in ${timeZone}`}
      </Text>
    </Stack>
  );
}
