/** How far back a preview may look, counted from the stream's newest event. */
export const HISTORIES = [
  { value: "1m", label: "Last minute" },
  { value: "15m", label: "Last 15 minutes" },
  { value: "1h", label: "Last hour" },
  { value: "6h", label: "Last 6 hours" },
  { value: "1d", label: "Last day" },
  { value: "1w", label: "Last week" },
  { value: "all", label: "All history" },
];
