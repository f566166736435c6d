/** Downloads the selected stage's results, exactly and in full. */
import { Button } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";

import { apiUrl } from "@/lib/api/client";
import { notifyError } from "@/lib/notify";

import { useEditor } from "../context";

export function DownloadButton() {
  const { item, draft, view, selected, history, preview } = useEditor();
  const published = view === "published";
  const download = useMutation({
    async mutationFn() {
      // The server makes the file from the saved draft.
      if (!published) await draft.mustBeSaved();
      const href = apiUrl(
        `explorations/${item.id}/download/`,
        published ? { published } : { stage: selected, history },
      );
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    },
    onError: notifyError,
  });
  const faulty = preview.old || !preview.latest || (!preview.busy && preview.latest.stage !== selected);
  return (
    <Button
      variant="default"
      size="xs"
      leftSection={<IconDownload size={15} />}
      disabled={!published && faulty}
      loading={download.isPending}
      onClick={() => download.mutate()}
    >
      Download
    </Button>
  );
}
