/** Undo and redo. A run of typing in one place is one step. */

const MAX_STEPS = 500;
const TYPING_PAUSE_MS = 1500;

export interface History<T> {
  past: T[];
  present: T;
  future: T[];
  typing: { place: string; at: number } | null;
}

export function begin<T>(present: T): History<T> {
  return { past: [], present, future: [], typing: null };
}

export function record<T>(history: History<T>, present: T, place: string | undefined, at: number): History<T> {
  const { typing } = history;
  const goesOn = typing !== null && typing.place === place && at - typing.at < TYPING_PAUSE_MS;
  const past = goesOn ? history.past : [...history.past, history.present].slice(-MAX_STEPS);
  return { past, present, future: [], typing: place === undefined ? null : { place, at } };
}

export function undo<T>(history: History<T>): History<T> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future], typing: null };
}

export function redo<T>(history: History<T>): History<T> {
  const [present, ...future] = history.future;
  if (present === undefined) return history;
  return { past: [...history.past, history.present], present, future, typing: null };
}
