// Names the browser's tab after the page.
import { useDocumentTitle } from "@mantine/hooks";

export function usePageTitle(title: string | undefined): void {
  useDocumentTitle(title ? `${title} · Open Stream Analytics` : "Open Stream Analytics");
}
