// Names that the pages propose for new items.

/** `name`, or else the first of `name 2`, `name 3`… that is free. */
export function unusedName(name: string, taken: { name: string }[]): string {
  const names = new Set(taken.map((item) => item.name));
  let candidate = name;
  for (let number = 2; names.has(candidate); number++) candidate = `${name} ${number}`;
  return candidate;
}

export function nameOfFile(fileName: string): string {
  return fileName.replace(/(?<=.)\.[a-z]{2,7}$/i, "").slice(0, 180);
}

/** A CSV file's name that any system accepts. */
export function csvFileName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["results"];
  return `${words.join("-").slice(0, 100)}.csv`;
}
