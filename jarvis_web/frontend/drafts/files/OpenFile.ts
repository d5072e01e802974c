// One open file: its editor, and how its text stands to the disk's and to other tabs'.
import { isolateHistory } from "@codemirror/commands";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { ApiError, api, messageOf } from "../../lib/api";
import { moment } from "../../lib/format";
import { Store } from "../../lib/store";
import { editsBetween, merge } from "../editor/merging";
import { proposedChanges, setProposal } from "../editor/proposed";
import { editing, mountEditor } from "../editor/setup";
import { verdictMargin } from "../editor/verdicts";
import { type Format, filePath, formatOf } from "../names";
import type { FileContent, FileState, Proposal, UnsavedCopy } from "../types";
import { Checker } from "./Checker";
import { Recovery } from "./recovery";

export interface FileStatus {
  loaded: boolean;
  /** Why the file cannot be read now. */
  error: string | null;
  unsaved: boolean;
  /** The file as it was when the unsaved changes began. */
  saved: FileContent;
  /** The disk's text, where that and this tab have changed the same words. */
  conflict: FileContent | null;
  /** Whether the file has been deleted or renamed elsewhere. */
  gone: boolean;
  otherTabs: UnsavedCopy[];
  proposal: Proposal | null;
  /** What was done to the text without the person's asking. */
  note: string | null;
}

const NOTHING: FileContent = { text: "", hash: "" };

export class OpenFile {
  readonly draft: string;
  readonly name: string;
  readonly path: string;
  readonly format: Format;
  readonly host = document.createElement("div");
  readonly view = mountEditor(this.host);
  readonly editor = new Store(this.view.state);
  /** Counts the times that a verdict was asked for from the margin. */
  readonly verdictsOpened = new Store(0);
  readonly status = new Store<FileStatus>({
    loaded: false,
    error: null,
    unsaved: false,
    saved: NOTHING,
    conflict: null,
    gone: false,
    otherTabs: [],
    proposal: null,
    note: null,
  });
  readonly recovery: Recovery;
  readonly checker: Checker;
  #stamp = "";
  #queue: Promise<unknown> = Promise.resolve();

  constructor(draft: string, name: string) {
    this.draft = draft;
    this.name = name;
    this.path = filePath(draft, name);
    this.format = formatOf(name);
    this.checker = new Checker(this.view, { draft, name });
    this.recovery = new Recovery(this.path, () => {
      const { unsaved, saved } = this.status.value;
      return unsaved ? { text: this.text, based_on: saved } : null;
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Takes in what other tabs, programs and models have done to the file. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#fetch()).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      // The page has its own banner for a server that is stopped or has restarted.
      const isConnection = error.status === 0 || error.status === 401;
      this.#stamp = "";
      if (!isConnection || !this.status.value.loaded) this.#set({ error: messageOf(error) });
    });
  }

  /** Resolves to whether the file is saved. It is not while there is a conflict. */
  save(): Promise<boolean> {
    return this.#inTurn(async () => {
      await this.#fetch();
      return this.#write();
    });
  }

  /** Saves this text in place of the disk's, which goes to History as at any save. So does the text in the editor. */
  settleConflict(text: string, theirs: FileContent): Promise<boolean> {
    return this.#inTurn(async () => {
      if (text !== this.text) await this.#keepInHistory(this.text);
      this.replaceText(text);
      this.#rebase(theirs);
      this.#stamp = "";
      await this.#fetch();
      return this.#write();
    });
  }

  /** Goes back to the disk's text. The unsaved text goes to History. */
  discardChanges(): Promise<void> {
    return this.#inTurn(async () => {
      const { conflict, saved, unsaved } = this.status.value;
      if (unsaved) await this.#keepInHistory(this.text);
      this.replaceText((conflict ?? saved).text);
      this.#rebase(conflict ?? saved);
      this.dismissNote();
      await this.recovery.flush();
    });
  }

  async restore(version: string): Promise<void> {
    const { text } = await api.get<FileContent>(`${this.path}/versions/${version}`);
    await this.discardChanges();
    this.replaceText(text);
    await this.save();
  }

  /** Moves another tab's unsaved text to History, after making `text` this tab's. */
  async settleOtherTab(copy: UnsavedCopy, text = this.text): Promise<void> {
    this.replaceText(text);
    await this.#keepInHistory(copy.text);
    await this.recovery.drop(copy.tab);
    this.#stamp = "";
    await this.refresh();
  }

  /** Makes some proposed changes, and saves the file. */
  accept(numbers: number[]): Promise<void> {
    return this.#inTurn(async () => {
      const seen = this.status.value.proposal?.id;
      await this.#fetch();
      const { saved, conflict, gone, proposal } = this.status.value;
      if (conflict || gone) throw new ApiError(`${this.name} has changed elsewhere. Settle that first.`, 409);
      if (proposal?.id !== seen) throw new ApiError("The proposal has just changed. Look at it again.", 409);
      const placed = this.view.state.field(proposedChanges);
      const chosen = placed.filter(({ number, applies }) => applies && numbers.includes(number));
      const before = this.text;
      const changes = this.view.state.changes(chosen.map(({ from, to, inserted }) => ({ from, to, insert: inserted })));
      const accepted_in = { text: changes.apply(this.view.state.doc).toString(), hash: saved.hash };
      const body = { proposal: seen, changes: chosen.map(({ number }) => number), accepted_in };
      const state = await api.patch<FileState>(`${this.path}/proposal`, body);
      if (this.text === before) this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
      this.#rebase({ text: this.text === accepted_in.text ? accepted_in.text : before, hash: "" });
      this.#absorb(state);
    });
  }

  reject(numbers: number[]): Promise<void> {
    return this.#inTurn(async () => {
      const body = { proposal: this.status.value.proposal?.id, changes: numbers };
      this.#absorb(await api.patch<FileState>(`${this.path}/proposal`, body));
    });
  }

  replaceText(text: string, canBeUndone = true): void {
    const annotations = [Transaction.addToHistory.of(canBeUndone), isolateHistory.of("full")];
    this.view.dispatch({ changes: editsBetween(this.text, text.replace(/\r\n?/g, "\n")), annotations });
  }

  close(): void {
    this.recovery.stop();
    this.checker.stop();
    this.view.destroy();
  }

  dismissNote(): void {
    this.#set({ note: null });
  }

  /** Requests about one file run one at a time, so that a reply is never about a text that has since been replaced. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #fetch(): Promise<void> {
    const state = await api.get<FileState | null>(`${this.path}/state`, { tab: this.recovery.tab, seen: this.#stamp });
    if (state) this.#absorb(state);
  }

  async #write(): Promise<boolean> {
    const { conflict, gone, saved, unsaved } = this.status.value;
    if (conflict) return false;
    const { text, name, draft } = this;
    if (gone) {
      await api.post("drafts", { draft, name, text });
      this.#rebase({ text, hash: "" });
    } else if (unsaved) {
      const { hash } = await api.put<FileContent>(this.path, { text, based_on: saved.hash });
      this.#rebase({ text, hash });
    }
    this.#set({ note: null });
    await this.recovery.flush();
    await this.#fetch();
    return true;
  }

  #keepInHistory(text: string): Promise<unknown> {
    return api.post(`${this.path}/versions`, { text });
  }

  #absorb({ stamp, content, proposal, unsaved }: FileState): void {
    this.#stamp = stamp;
    const copies = this.recovery.othersThan(content, unsaved);
    if (!this.status.value.loaded) {
      if (!content && !copies.length) throw new ApiError(`The draft has no file ${this.name}.`, 400);
      this.#begin(content ?? NOTHING, copies.shift());
    }
    if (content) this.#takeFromDisk({ ...content, text: content.text.replaceAll("\r", "\n") });
    this.view.dispatch({ effects: setProposal.of(proposal) });
    const otherTabs = copies.filter(({ text }) => text !== this.text);
    this.#set({ error: null, gone: !content, proposal, otherTabs, ...(!content && { conflict: null }) });
  }

  #begin(content: FileContent, recovered: UnsavedCopy | undefined): void {
    const extensions = [
      editing(this.draft, this.name),
      verdictMargin(() => this.verdictsOpened.set(this.verdictsOpened.value + 1)),
      EditorView.updateListener.of((update) => this.#updated(update)),
    ];
    this.view.setState(EditorState.create({ doc: (recovered ?? content).text, extensions }));
    this.editor.set(this.view.state);
    this.#set({ loaded: true, saved: recovered?.based_on ?? { ...content, text: this.text } });
    if (!recovered) return;
    this.#rebase(recovered.based_on);
    this.#set({ note: `Unsaved changes from ${moment(recovered.at * 1000)} are back.` });
    this.recovery.takeOver(recovered);
  }

  #takeFromDisk(disk: FileContent): void {
    const { saved, unsaved } = this.status.value;
    if (disk.hash === saved.hash) {
      this.#set({ conflict: null });
      return;
    }
    const merged = unsaved ? merge(saved.text, this.text, disk.text) : { mine: disk.text, theirs: disk.text };
    if (merged.mine !== merged.theirs) {
      this.#set({ conflict: disk, note: null });
      return;
    }
    if (unsaved && saved.hash && merged.mine !== this.text) {
      this.#set({ note: `${this.name} was changed elsewhere. Those changes are now here too, with yours.` });
    }
    this.replaceText(merged.mine, false);
    this.#rebase(disk);
  }

  #rebase(saved: FileContent): void {
    this.#set({ saved, conflict: null, unsaved: this.text !== saved.text });
    this.recovery.changed();
  }

  #updated(update: ViewUpdate): void {
    this.editor.set(update.state);
    if (!update.docChanged) return;
    const { saved, unsaved } = this.status.value;
    const differs = update.state.doc.length !== saved.text.length || this.text !== saved.text;
    if (differs !== unsaved) this.#set({ unsaved: differs });
    this.recovery.changed();
    if (this.format !== "other") this.checker.changed(update);
  }

  #set(changes: Partial<FileStatus>): void {
    this.status.set({ ...this.status.value, ...changes });
  }
}
