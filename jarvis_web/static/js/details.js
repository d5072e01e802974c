// A document's metadata, with editing and removal.
import { download, patch, remove } from "./api.js";
import { button, h } from "./dom.js";
import { follow } from "./status.js";
import { dialog, field, notice, toast } from "./widgets.js";

const EDITABLE = {
  title: "Title", authors: "Authors, separated by ;", editors: "Editors", year: "Year", type: "Type, such as article", venue: "Venue",
  volume: "Volume", issue: "Issue", page_range: "Page range", doi: "DOI", arxiv_id: "arXiv id", citation_key: "Citation key",
};
const NEVER_EMPTY = ["title", "citation_key"];

export function stateOf(found) {
  if (found.state === "keyword") return `Waiting for ${found.waiting ?? "a sync"}`;
  return found.state === "failed" ? "Failed" : "Complete";
}

export function details(found, close) {
  const facts = [
    ["State", stateOf(found)], ["Private", found.private_because && `Because ${found.private_because}.`],
    ["Authors", found.authors.join(", ")], ["Editors", found.typed_editors], ["Year", found.year], ["Type", found.type],
    ["Venue", found.venue], ["Volume", found.volume], ["Issue", found.issue], ["Page range", found.page_range], ["DOI", found.doi],
    ["arXiv", found.arxiv_id], ["Citation key", found.citation_key], ["Pages", found.page_count],
    ["Tags", found.tags.join(", ")], ...found.properties.map(({ key, value }) => [key, value]),
    ["Source", [...new Set([found.source, ...found.files])].join("\n")],
  ];
  const isOutside = /^(https?|obsidian|zotero):/.test(found.link);
  return h(".stack",
    found.error && notice(`It could not be read: ${found.error}`, "bad"),
    found.warning && notice(found.warning, "warn"),
    h("dl.facts.card", facts.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)])),
    h(".row",
      button("Edit", () => void edit(found)),
      button(found.visibility === "private" ? "Make public…" : "Make private", () => void changePrivacy(found)),
      found.has_pdf && button("Download PDF", () => download(`documents/${found.doc_id}/pdf`, found.source.split("/").at(-1))),
      isOutside && h("a.button", { href: found.link, target: "_blank", rel: "noreferrer" }, found.in_vault ? "Open in Obsidian" : "Open the source"),
      h("span.grow"), button("Remove…", () => void confirmRemoval(found, close))),
    found.abstract && [h("h3.caption", "Abstract"), h("p.prose", found.abstract)],
    found.summary && [h("h3.caption", "Summary, by a model"), h("p.prose", found.summary)]);
}

function edit(found) {
  const before = (name) => String(found[`typed_${name}`] ?? found[name] ?? "");
  const isEdited = (name) => found.origins.some(({ key, value }) => key === name && value === "user");
  const isCleared = (name) => isEdited(name) && !before(name);
  const inputs = Object.entries(EDITABLE).map(([name, label]) => field(label, h("input", { name, value: before(name) })));
  const hint = h("p.soft", "Your value outranks every other source. Empty a field to take your edit back, or to remove a value that was read.");
  const cleared = Object.keys(EDITABLE).filter(isCleared);
  const restore = cleared.length > 0 && h("label.row", h("input", { type: "checkbox", name: "restore" }), `Read again what you removed: ${cleared.join(", ")}`);
  return dialog("Edit metadata", [inputs, hint, restore], "Save", async ({ restore, ...typed }) => {
    const changed = Object.entries(typed).filter(([name, value]) => value !== before(name) || (restore && isCleared(name)));
    if (!changed.length) return;
    const clear = changed.filter(([name, value]) => !value.trim() && !isEdited(name) && !NEVER_EMPTY.includes(name)).map(([name]) => name);
    await follow(patch(`documents/${found.doc_id}`, { ...Object.fromEntries(changed), clear: clear.join(";") }));
    toast("Saving…");
  });
}

async function changePrivacy(found) {
  const set = (value) => follow(patch(`documents/${found.doc_id}`, { private: value })).then(() => toast("Saving…"));
  if (found.visibility !== "private") return set(true);
  const content = [
    h("p", `Cloud models will be able to read “${found.title}”.`),
    h("p.soft", "It stays private while it is in a private folder, or is marked in a note or a reference manager."),
  ];
  return dialog("Make it public?", content, "Make public", () => set(false));
}

async function confirmRemoval(found, close) {
  const content = [
    h("p", `“${found.title}” and its highlights will leave the library.`),
    notice("No file is touched.", "good"), h("pre.soft", found.files.join("\n")),
  ];
  if (await dialog("Remove it?", content, "Remove", () => follow(remove(`documents/${found.doc_id}`)), "danger")) {
    toast("Removing…");
    close();
  }
}
