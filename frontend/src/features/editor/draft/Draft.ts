/** The draft being edited. It saves itself, and keeps what is not saved yet in the browser. */
import { type Definition, merge, same } from "./definition";
import { begin, type History, record, redo, undo } from "./history";

const SAVE_AFTER_MS = 500;
const RETRY_AFTER_MS = 4000;

export interface Saved {
  definition: Definition;
  revision: number;
}

/** What has been edited since `base` was saved. */
export interface Unsaved {
  base: Saved;
  definition: Definition;
}

export type SaveOutcome = { revision: number } | { theirs: Saved } | { refused: string };

export interface DraftStorage {
  /** Rejects if the server cannot be reached. */
  save(saved: Saved): Promise<SaveOutcome>;
  readUnsaved(): Unsaved | null;
  writeUnsaved(unsaved: Unsaved | null): void;
}

export interface DraftState {
  history: History<Definition>;
  base: Saved;
  /** Why the last save failed. */
  failure: string | null;
  /** Someone else's version, which clashes with this one. */
  theirs: Saved | null;
}

export class Draft {
  state: DraftState;
  private readonly storage: DraftStorage;
  private readonly listeners = new Set<() => void>();
  private saving: Promise<boolean> | null = null;
  private replacing = false;
  private left = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(saved: Saved, storage: DraftStorage) {
    this.storage = storage;
    const { base, definition } = storage.readUnsaved() ?? { base: saved, definition: saved.definition };
    this.state = { history: begin(definition), base, failure: null, theirs: null };
  }

  get definition(): Definition {
    return this.state.history.present;
  }

  get dirty(): boolean {
    return !same(this.definition, this.state.base.definition);
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Edits that name the same `place` and follow each other closely are undone together. */
  edit = (change: (definition: Definition) => Definition, place?: string): void => {
    const next = change(this.definition);
    if (!same(next, this.definition)) this.move(record(this.state.history, next, place, Date.now()));
  };

  undo = (): void => this.move(undo(this.state.history));

  redo = (): void => this.move(redo(this.state.history));

  /** Saves now. True once the server has everything. */
  flush = (): Promise<boolean> => {
    clearTimeout(this.timer);
    this.saving ??= this.saveAll().finally(() => (this.saving = null));
    return this.saving;
  };

  /** Saves what an earlier visit left unsaved. On leaving it tries once more, and the rest is for the next visit. */
  setOpen(open: boolean): void {
    this.left = !open;
    void this.flush();
  }

  async mustBeSaved(): Promise<void> {
    if (!(await this.flush())) throw new Error(`The draft is not saved. ${this.state.failure ?? ""}`);
  }

  /** Has the server change the draft itself. The change can be undone. */
  async replaceWith(change: () => Promise<Saved>): Promise<void> {
    await this.flush();
    this.replacing = true;
    this.rebase(await change().finally(() => (this.replacing = false)));
  }

  /** Goes on from a version that the server holds, with `definition` as the next edit. It can be undone. */
  rebase(base: Saved, definition: Definition = base.definition): void {
    this.set({ base, theirs: null, failure: null });
    this.edit(() => definition);
    this.move(this.state.history);
  }

  /** Takes up a version saved elsewhere. With edits in hand, the next save meets it instead. */
  notice(saved: Saved): void {
    const busy = this.dirty || this.saving || this.replacing;
    if (!busy && saved.revision > this.state.base.revision) this.takeIn(saved, saved.definition);
  }

  /** Undo must not quietly take back another person's work, so the steps from before it are dropped. */
  private takeIn(base: Saved, definition: Definition): void {
    this.set({ base, history: same(definition, this.definition) ? this.state.history : begin(definition) });
  }

  private move(history: History<Definition>): void {
    this.set({ history });
    this.saveAfter(SAVE_AFTER_MS);
  }

  private saveAfter(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), delay);
  }

  private async saveAll(): Promise<boolean> {
    while (this.dirty && !this.state.theirs) {
      const definition = this.definition;
      const outcome = await this.storage.save({ definition, revision: this.state.base.revision }).catch(() => null);
      if (!outcome) {
        this.set({ failure: "The server cannot be reached. Your edits are kept in this browser until it can." });
        if (!this.left) this.saveAfter(RETRY_AFTER_MS);
        return false;
      } else if ("refused" in outcome) {
        this.set({ failure: outcome.refused });
        if (definition === this.definition) return false;
      } else if ("theirs" in outcome) {
        const merged = merge(this.state.base.definition, this.definition, outcome.theirs.definition);
        if (merged) this.takeIn(outcome.theirs, merged);
        else this.set({ theirs: outcome.theirs });
      } else {
        this.set({ base: { definition, revision: outcome.revision }, failure: null });
      }
    }
    if (this.state.failure) this.set({ failure: null });
    return !this.state.theirs;
  }

  private set(change: Partial<DraftState>): void {
    this.state = { ...this.state, ...change };
    this.storage.writeUnsaved(this.dirty ? { base: this.state.base, definition: this.definition } : null);
    this.listeners.forEach((listener) => listener());
  }
}
