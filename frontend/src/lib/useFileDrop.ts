// Takes a file that is dropped anywhere on the window.
import { useEffect, useEffectEvent, useState } from "react";

/** Returns whether a file is being held over the window. Without `onFile`, a drop does nothing. */
export function useFileDrop(onFile: ((file: File) => void) | undefined): boolean {
  // Each element that the pointer crosses reports its own entering and leaving.
  const [depth, setDepth] = useState(0);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "dragenter") setDepth((count) => count + 1);
    if (event.type === "dragleave") setDepth((count) => Math.max(0, count - 1));
    if (event.type !== "drop") return;
    setDepth(0);
    const [file] = event.dataTransfer.files;
    if (file) onFile?.(file);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event), listening);
    }
    return () => listening.abort();
  }, []);
  return depth > 0 && onFile !== undefined;
}
