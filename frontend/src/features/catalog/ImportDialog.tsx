// Imports a bundle: all of its items, or none.
import { FileInput } from "@mantine/core";
import { IconFileImport } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "@/components/Dialog";
import { plural } from "@/components/results/format";
import { api } from "@/lib/api/client";
import { refreshCatalog } from "@/lib/api/items";
import type { Imported } from "@/lib/api/types";
import { notifyDone } from "@/lib/notify";

export function ImportDialog({ dropped, onClose }: { dropped: File | null; onClose: () => void }) {
  const [file, setFile] = useState(dropped);
  const send = useMutation({
    mutationFn: () => {
      if (!file) throw new Error("Choose the bundle's file first.");
      const type = /\.zip$/i.test(file.name) ? "application/zip" : "application/json";
      return api.post<Imported>("bundles/", new Blob([file], { type }));
    },
    onSuccess: ({ items }) => {
      notifyDone(`Imported ${plural(items.length, "item")}.`);
      onClose();
      return refreshCatalog();
    },
  });
  return (
    <Dialog
      title="Import a bundle"
      action="Import"
      busy={send.isPending}
      error={send.error}
      onSubmit={send.mutate}
      onClose={onClose}
    >
      <FileInput
        label="Bundle"
        description="A JSON file of items, or a zip that also holds their data files. If one item is faulty, none is added."
        placeholder="Choose a file"
        accept=".json,.zip"
        leftSection={<IconFileImport size={16} />}
        data-autofocus
        value={file}
        onChange={setFile}
      />
    </Dialog>
  );
}
