// Tells a bundle of items from a file of data.
const MOST_BYTES = 8 * 2 ** 20; // of a bundle's JSON

export async function isBundle(file: File): Promise<boolean> {
  if (/\.zip$/i.test(file.name)) return true;
  if (!/\.json$/i.test(file.name) || file.size > MOST_BYTES) return false;
  try {
    const { format, items } = JSON.parse(await file.text()) as { format?: unknown; items?: { kind?: unknown }[] };
    return typeof format === "number" && Array.isArray(items) && items.every(({ kind }) => typeof kind === "string");
  } catch {
    return false;
  }
}
