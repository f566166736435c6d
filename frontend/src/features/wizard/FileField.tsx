// The place to choose or drop a file, and its upload's progress.
import { Box, Button, FileButton, Group, Input, Paper, Progress, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconCloudUpload, IconFileCheck } from "@tabler/icons-react";
import { problemOf } from "@/lib/api/client";
import type { Uploader } from "./useUpload";
import classes from "./Wizard.module.css";

const megabytes = new Intl.NumberFormat("en-US", { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });

function UploadProgress({ file, share, cancel }: Uploader) {
  return (
    <Group wrap="nowrap" role="status">
      <Stack gap={6} flex={1} miw={0}>
        <Group justify="space-between" wrap="nowrap">
          <Text truncate>Uploading {file?.name}</Text>
          <Text c="dimmed" size="xs" flex="none">
            {Math.floor(share * 100)}% of {megabytes.format((file?.size ?? 0) / 1e6)}
          </Text>
        </Group>
        <Progress value={share * 100} size="sm" aria-label="Upload" />
      </Stack>
      <Button variant="default" size="xs" onClick={cancel}>
        Stop
      </Button>
    </Group>
  );
}

export function FileField({ path, upload, error }: { path?: string; upload: Uploader; error?: string }) {
  const Glyph = path ? IconFileCheck : IconCloudUpload;
  return (
    <Input.Wrapper label="File" labelElement="div" error={upload.error ? problemOf(upload.error).message : error}>
      <Paper className={classes.file} mod={{ dropping: upload.dropping }} mb={6}>
        {upload.file ? (
          <UploadProgress {...upload} />
        ) : (
          <Group wrap="nowrap">
            <ThemeIcon size={40} variant="light" color={path ? "teal" : undefined}>
              <Glyph size={22} stroke={1.6} />
            </ThemeIcon>
            <Box flex={1} miw={0}>
              <Text fw={500} truncate>
                {path ? path.split("/").at(-1) : "Drop a file here"}
              </Text>
              <Text size="xs" c="dimmed">
                {path ? "Uploaded" : "CSV, JSON or JSON Lines"}
              </Text>
            </Box>
            <FileButton onChange={(file) => file && upload.start(file)}>
              {(props) => (
                <Button {...props} variant={path ? "default" : "filled"}>
                  {path ? "Replace" : "Choose a file"}
                </Button>
              )}
            </FileButton>
          </Group>
        )}
      </Paper>
    </Input.Wrapper>
  );
}
