// One open file. Each has a text area of its own, which keeps its caret and its undo history.
import { get, put } from "../api.js";
import { h } from "../dom.js";
import { dialog, toast } from "../widgets.js";

export class OpenFile {
  constructor(draft, name) {
    Object.assign(this, { draft, name, path: `drafts/${draft}/files/${encodeURIComponent(name)}` });
    this.href = `#/drafts/${draft}/${encodeURIComponent(name)}`;
    this.area = h("textarea", { ariaLabel: `Text of ${name}`, spellcheck: /\.(md|txt)$/i.test(name) });
    this.saved = { text: "", hash: null };
    this.side = "Preview";
  }

  get text() {
    return this.area.value;
  }

  get isUnsaved() {
    return this.text !== this.saved.text;
  }

  get isProse() {
    return /\.(md|tex)$/i.test(this.name);
  }

  /** Takes the disk's text, unless there are unsaved changes. */
  async load() {
    this.stored = await get(this.path);
    if (this.isUnsaved) return;
    if (this.stored.hash !== this.saved.hash) this.area.value = this.stored.text;
    this.saved = { text: this.text, hash: this.stored.hash };
  }

  /** Resolves to whether the file is now saved. */
  async save() {
    const { text } = this;
    const write = async (based_on) => (this.saved = { text, hash: (await put(this.path, { text, based_on })).hash });
    try {
      if (this.isUnsaved) await write(this.saved.hash);
      return true;
    } catch (error) {
      if (error.status !== 409) throw error;
      const theirs = await get(this.path);
      const content = [h("p", error.message), h("details", h("summary", "What the file says now"), h("pre", theirs.text))];
      return dialog("Changed elsewhere", content, "Replace it with mine", async () => {
        await write(theirs.hash);
        toast("Saved. The other text is in History.");
      });
    }
  }
}
