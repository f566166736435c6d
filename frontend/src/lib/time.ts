// Dates of the catalog and of health, in the reader's own zone.

export function browserZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const distances = new Intl.RelativeTimeFormat("en");
const STEPS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

export function formatMoment(iso: string): string {
  return moments.format(new Date(iso));
}

/** "5 minutes ago"; after a month, the date. */
export function timeAgo(iso: string, now = Date.now()): string {
  const seconds = (now - Date.parse(iso)) / 1000;
  if (seconds > 30 * 86_400) return formatMoment(iso);
  const step = STEPS.find(([, length]) => seconds >= length);
  return step && seconds >= 5 ? distances.format(-Math.floor(seconds / step[1]), step[0]) : "just now";
}
