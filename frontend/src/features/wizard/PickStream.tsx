// A new exploration needs only its stream.
import { Paper } from "@mantine/core";
import { KindIcon } from "@/components/kinds";
import { Page } from "@/components/Page";
import { NewStreamButton, StreamPicker } from "@/components/StreamPicker";

export function PickStream() {
  return (
    <Page title="New exploration" icon={<KindIcon kind="exploration" />} actions={<NewStreamButton />} width={800}>
      <Paper withBorder p="lg">
        <StreamPicker />
      </Paper>
    </Page>
  );
}
