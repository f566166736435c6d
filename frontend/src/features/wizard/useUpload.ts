// Sends a file to the server, with progress, and lets the user cancel.
import { useEffect, useEffectEvent, useState } from "react";
import { flushSync } from "react-dom";
import { postFile } from "@/lib/api/client";
import type { Upload } from "@/lib/api/types";
import { useFileDrop } from "@/lib/useFileDrop";

export interface Uploader {
  /** The file on its way, if any. */
  file: File | undefined;
  share: number;
  /** A file is being held over the window. */
  dropping: boolean;
  error: unknown;
  start: (file: File) => void;
  cancel: () => void;
}

export function useUpload(first: File | undefined, wanted: boolean, onDone: (upload: Upload) => void): Uploader {
  const [file, setFile] = useState(first);
  const [share, setShare] = useState(0);
  const [error, setError] = useState<unknown>();
  const done = useEffectEvent(onDone);

  useEffect(() => {
    if (!file) return;
    const sending = new AbortController();
    postFile<Upload>("uploads/", file, setShare, sending.signal).then(
      (upload) => {
        // Drawn at once, or a setting typed in between would be saved over the file's path.
        flushSync(() => {
          done(upload);
          setFile(undefined);
        });
      },
      (reason: unknown) => {
        if (sending.signal.aborted) return;
        setError(reason);
        setFile(undefined);
      },
    );
    return () => sending.abort();
  }, [file]);

  function start(chosen: File) {
    setError(undefined);
    setShare(0);
    setFile(chosen);
  }

  const dropping = useFileDrop(wanted ? start : undefined);
  return { dropping, file, share, error, start, cancel: () => setFile(undefined) };
}
