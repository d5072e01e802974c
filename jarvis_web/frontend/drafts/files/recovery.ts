// Unsaved text is copied to the server as it is typed. The browser holds it only until the server has it.
import { api, apiUrl, authorization } from "../../lib/api";
import { Store } from "../../lib/store";
import type { FileContent, UnsavedCopy } from "../types";

const DELAY_MILLISECONDS = 200;
const RETRY_MILLISECONDS = 2000;
// Browsers refuse a larger request from a page that is closing.
const KEEPALIVE_BYTES = 60_000;

export interface Unsaved {
  text: string;
  based_on: FileContent;
}

export class Recovery {
  /** Names this copy. Each opening of a file has its own, so that a renamed file recovers the copy that moved with it. */
  readonly tab = crypto.randomUUID();
  /** True while the server cannot be given the latest text. */
  readonly failing = new Store(false);
  readonly #path: string;
  readonly #current: () => Unsaved | null;
  #timer: number | undefined;
  #sending: Promise<unknown> = Promise.resolve();
  #changes = 0;
  #sent = 0;
  #takenOver: UnsavedCopy | undefined;

  /** `current` gives null while nothing is unsaved. */
  constructor(filePath: string, current: () => Unsaved | null) {
    this.#path = `${filePath}/unsaved/`;
    this.#current = current;
  }

  get isBehind(): boolean {
    return this.#sent !== this.#changes;
  }

  changed(): void {
    this.#changes += 1;
    if (this.#changes === this.#sent + 1) this.#schedule(DELAY_MILLISECONDS);
    else if (this.failing.value) this.keepInBrowser();
  }

  /** Resolves to whether the server now has the latest text. Requests go one at a time, so none overtakes another. */
  flush(): Promise<boolean> {
    const sending = this.#sending.then(() => this.#send());
    this.#sending = sending;
    return sending;
  }

  /** The last try of a page that is being closed. */
  leave(): void {
    const unsaved = this.isBehind && this.#current();
    if (!unsaved) return;
    this.keepInBrowser();
    const body = new Blob([JSON.stringify(unsaved)], { type: "application/json" });
    const request = { method: "PUT", headers: authorization(), body, keepalive: body.size < KEEPALIVE_BYTES };
    fetch(apiUrl(this.#path + this.tab), request).catch(() => {});
  }

  /** For a file that is closed, renamed or deleted, whose copy must not be written again. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#sent = this.#changes;
    localStorage.removeItem(this.#path + this.tab);
  }

  keepInBrowser(): void {
    const unsaved = this.#current();
    try {
      if (unsaved)
        localStorage.setItem(
          this.#path + this.tab,
          JSON.stringify({ ...unsaved, tab: this.tab, at: Date.now() / 1000 }),
        );
      else localStorage.removeItem(this.#path + this.tab);
    } catch {
      // The storage is full or switched off. The page still warns before it is closed.
    }
  }

  /** Other tabs' copies that differ from the file, latest first: the server's, and those that never reached it. */
  othersThan(content: FileContent | null, stored: UnsavedCopy[]): UnsavedCopy[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#path));
    const local = keys.flatMap(readCopy);
    const all = [...local, ...stored.filter(({ tab }) => !local.some((copy) => copy.tab === tab))];
    const isTakenOver = ({ tab, at }: UnsavedCopy) => tab === this.#takenOver?.tab && at <= this.#takenOver.at;
    const others = all.filter((copy) => copy.tab !== this.tab && !isTakenOver(copy));
    for (const { tab, text } of others) if (text === content?.text) this.drop(tab).catch(() => {});
    return others.filter(({ text }) => text !== content?.text).sort((first, second) => second.at - first.at);
  }

  /** Drops the copy that this tab's text was recovered from, once this tab's own is safe. */
  takeOver(copy: UnsavedCopy): void {
    this.#takenOver = copy;
    this.flush().then((isSafe) => {
      if (isSafe) this.drop(copy.tab).catch(() => {});
    });
  }

  async drop(tab: string): Promise<void> {
    await api.delete(this.#path + tab);
    localStorage.removeItem(this.#path + tab);
  }

  #schedule(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), milliseconds);
  }

  async #send(): Promise<boolean> {
    if (!this.isBehind) return true;
    const changes = this.#changes;
    const unsaved = this.#current();
    this.keepInBrowser();
    try {
      await (unsaved ? api.put(this.#path + this.tab, unsaved) : api.delete(this.#path + this.tab));
    } catch {
      this.failing.set(unsaved !== null);
      this.keepInBrowser();
      if (unsaved) this.#schedule(RETRY_MILLISECONDS);
      else this.#settle(changes);
      return false;
    }
    this.failing.set(false);
    this.#settle(changes);
    return true;
  }

  #settle(changes: number): void {
    this.#sent = changes;
    if (this.isBehind) this.#schedule(DELAY_MILLISECONDS);
    else localStorage.removeItem(this.#path + this.tab);
  }
}

function readCopy(key: string): UnsavedCopy[] {
  try {
    const copy: UnsavedCopy = JSON.parse(localStorage.getItem(key) ?? "");
    return typeof copy.text === "string" && typeof copy.based_on.text === "string" ? [copy] : [];
  } catch {
    return [];
  }
}
