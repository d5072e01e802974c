// Checks a file's cited sentences whenever the typing pauses.
import { ChangeSet } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { api, messageOf } from "../../lib/api";
import { Store } from "../../lib/store";
import { setVerdicts, surviving } from "../editor/verdicts";
import type { CheckedSentence } from "../types";

const PAUSE_MILLISECONDS = 700;

export class Checker {
  readonly status = new Store<{ checking: boolean; error?: string }>({ checking: true });
  readonly #view: EditorView;
  readonly #file: { draft: string; name: string };
  #timer: number | undefined;
  /** What has been typed since the running check began. It is null while none runs. */
  #typedSince: ChangeSet | null = null;
  #isWanted = false;

  constructor(view: EditorView, file: { draft: string; name: string }) {
    this.#view = view;
    this.#file = file;
  }

  changed(update: ViewUpdate): void {
    this.#typedSince &&= this.#typedSince.compose(update.changes);
    if (!this.status.value.checking) this.status.set({ checking: true });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), PAUSE_MILLISECONDS);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  async check(): Promise<void> {
    this.#isWanted = true;
    if (this.#typedSince) return;
    this.status.set({ checking: true });
    try {
      while (this.#isWanted) await this.#checkOnce();
    } catch (error) {
      this.status.set({ checking: false, error: messageOf(error) });
    } finally {
      this.#typedSince = null;
    }
  }

  async #checkOnce(): Promise<void> {
    const { doc } = this.#view.state;
    this.#isWanted = false;
    this.#typedSince = ChangeSet.empty(doc.length);
    const rows = await api.post<CheckedSentence[]>("editor/verdicts", { ...this.#file, text: doc.toString() });
    const found = rows.map((row) => ({ from: row.start, to: row.end, row }));
    this.#view.dispatch({ effects: setVerdicts.of(surviving(found, doc, this.#typedSince)) });
    if (this.#typedSince.empty && !this.#isWanted) this.status.set({ checking: false });
  }
}
