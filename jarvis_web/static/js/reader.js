// The document beside the view: its pages, highlights, related items and details.
import { get, post } from "./api.js";
import { details } from "./details.js";
import { button, counted, h, iconButton, joined, pageName, replace } from "./dom.js";
import { pagedDocument } from "./sheet.js";
import { events } from "./status.js";
import { byline, entry, marks } from "./widgets.js";

const panel = document.getElementById("reader");
let opened = null;

export function closeReader() {
  panel.hidden = true;
  opened?.from?.focus();
  opened = null;
}

/** `place` has a `doc_id`, and may have a `page`, the `text` to mark, and the `source` copy that it is in. */
export async function openReader(place, tab = "Read") {
  const mine = (opened = { place, tab, from: opened?.from ?? document.activeElement });
  const found = await get(`documents/${place.doc_id}`);
  if (opened !== mine) return;
  const close = iconButton("close", "Close the document", closeReader);
  const body = h(".body", { tabIndex: 0 });
  const tabs = h(".tabs");
  const contents = {
    Read: () => pagedDocument(
      (page) => post(`documents/${found.doc_id}/view`, { page, passage: page === (place.page ?? 1) ? place.text ?? "" : "", source: place.source }),
      place.page ?? 1, place.text),
    Highlights: () => highlights(found),
    Related: () => related(found),
    Details: () => details(found, closeReader),
  };
  const show = (name) => {
    mine.tab = name;
    for (const one of tabs.children) one.ariaCurrent = one.value === name ? "true" : null;
    replace(body, contents[name]());
  };
  const count = (name) => (name === "Highlights" && found.highlights_total ? ` ${found.highlights_total}` : "");
  replace(tabs, Object.keys(contents).map((name) => button(name + count(name), () => show(name), "", { value: name })));
  replace(panel,
    h("header", h(".row", h("h2.title.grow", found.title), close), h(".row.soft", joined(byline(found), found.kind), marks(found)), tabs),
    body);
  panel.hidden = false;
  show(tab);
  if (getComputedStyle(panel).position === "fixed") close.focus();
}

export function hitEntry(hit) {
  const place = joined(pageName(hit), hit.section?.split(" > ").at(-1), byline(hit), hit.kind !== "paper" && hit.kind);
  const open = () => (hit.kind === "conversation" ? (location.hash = `#/chat/${hit.doc_id}`) : openReader(hit));
  return entry(open, h("span.title", hit.title, marks(hit)), h("span.soft", place), h("span", { html: hit.snippet }));
}

/** The document's `highlights` or `backlinks`, of which it came with the first page. */
function growingList(found, name, row) {
  let page = 1;
  const list = h("ul.list", found[name].map(row));
  const more = button("Show more", async () => {
    const next = await get(`documents/${found.doc_id}/${name}`, { page: page + 1 });
    page += 1;
    list.append(...next[name].map(row));
    more.hidden = page * next.size >= next.total;
  }, "", { hidden: found[name].length >= found[`${name}_total`] });
  return h(".stack", list, more);
}

function highlights(found) {
  if (!found.highlights.length) return h("p.soft", "None yet. What you mark in your PDF reader appears after the next sync.");
  return growingList(found, "highlights", (mark) => entry(
    () => openReader(mark),
    h("span.soft", joined(pageName(mark), mark.type === "StrikeOut" && "struck out")),
    mark.text && h("span.quote", mark.text), mark.comment && h("span", mark.comment)));
}

function related(found) {
  const linking = growingList(found, "backlinks", (note) => entry(() => openReader({ doc_id: note.doc_id }), h("span.title", note.title, marks(note))));
  return h(".stack",
    found.backlinks_total && [h("h3.caption", `Linked from ${counted(found.backlinks_total, "note")}`), linking, h("h3.caption", "Similar")],
    found.related.length ? h("ul.list", found.related.map(hitEntry)) : h("p.soft", "Nothing else is close to it."));
}

events.addEventListener("library", () => opened?.tab === "Details" && openReader(opened.place, "Details").catch(closeReader));
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog, :popover-open") && closeReader());
