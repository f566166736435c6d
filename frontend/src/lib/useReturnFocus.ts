// Gives the focus back to where it was, once a dialog is gone.
import { useEffect, useState } from "react";

export function useReturnFocus(): void {
  const [before] = useState(document.activeElement);
  useEffect(() => () => (before as HTMLElement | null)?.focus({ preventScroll: true }), [before]);
}
