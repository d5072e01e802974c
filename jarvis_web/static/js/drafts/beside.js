// What can stand beside the text: its preview, the check, the PDF and its history.
import { download, get, post } from "../api.js";
import { button, counted, h, joined, moment, pageName, replace } from "../dom.js";
import { openReader } from "../reader.js";
import { pagedDocument } from "../sheet.js";
import { badge, notice, toast } from "../widgets.js";
import { placeOf } from "./completing.js";

export async function preview(file) {
  if (!file.text.trim()) return h("p.soft", "Start typing. Write [@ or \\cite{ to cite a paper from your library.");
  if (/\.tex$/i.test(file.name)) return h("p.soft", "LaTeX has no live preview. Open the PDF tab to compile it.");
  const open = ({ target }) => target.dataset.cite && openReader({ doc_id: target.dataset.cite });
  return h(".prose", { html: await post("preview", { name: file.name, text: file.text }), onclick: open });
}

/** Scrolls the preview to the block whose source is at the top of the text area. */
export function followScroll({ area }, body) {
  const blocks = [...body.querySelectorAll("[data-line]")];
  const top = (block) => placeOf(area, area.value.split("\n", block.dataset.line).join("\n").length).top;
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    top(blocks[middle]) <= area.scrollTop ? (low = middle) : (high = middle - 1);
  }
  if (blocks.length) body.scrollTop = area.scrollTop && blocks[low].offsetTop + area.scrollTop - top(blocks[low]) - 30;
}

function goToLine(area, line) {
  const offset = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(offset, offset);
  area.scrollTop = placeOf(area, offset).top - 60;
}

export async function check(file, again) {
  const sentences = await post("check", { name: file.name, text: file.text });
  if (!sentences.length) return h("p.soft", "No sentence cites anything yet. Write [@key] or \\cite{key}.");
  const flagged = sentences.filter(({ flags }) => flags.length);
  const card = ({ line, sentence, flags, evidence }) => h(".card.stack.checked",
    h(".row", flags.length ? badge("Flagged", "bad") : badge("Nothing flagged", "good"), h("span.grow"),
      button(`line ${line}`, () => goToLine(file.area, line), ".link.soft")),
    h("p", sentence), flags.map((flag) => notice(flag.message, "bad")),
    evidence.map((found) => [
      found.text && button(h("span.abridged", found.text), () => openReader(found), ".link.quote"),
      h("p.soft", joined(found.title, pageName(found), found.holds !== "full text" && found.holds)),
    ]));
  return h(".stack",
    h(".row", h("span.soft.grow", `${counted(sentences.length, "cited sentence")}, ${flagged.length} flagged. This checks wording, not meaning.`),
      button("Check again", again)),
    [...flagged, ...sentences.filter((one) => !flagged.includes(one))].map(card));
}

export async function pdf(file, again, saveAll) {
  const missing = file.stored.missing_tools;
  if (missing.length) return notice(`Making a PDF needs ${missing.join(" and ")}. Install it, and come back.`, "warn");
  if (!(await saveAll())) return notice("Save the draft first.", "warn");
  const { problem, log } = await post(`${file.path}/pdf`);
  return h(".stack",
    h(".row", button("Compile again", again), !problem && button("Download", () => download(`${file.path}/pdf`, file.name.replace(/\.\w+$/, ".pdf")))),
    problem ? h("pre.notice.bad", problem) : pagedDocument((page) => post(`${file.path}/pdf/view`, { page })),
    log && h("details", { open: !!problem }, h("summary", "Log"), h("pre.soft", log)));
}

export async function history(file, refresh) {
  const versions = await get(`${file.path}/versions`);
  if (!versions.length) return h("p.soft", "Every save keeps the text that it replaces. There is none yet.");
  return h(".stack", versions.map((version, index) => {
    const text = h("pre");
    const restore = async () => {
      if (!(await file.save())) return;
      await post(`${file.path}/restore`, { version, based_on: file.saved.hash });
      toast("Restored. The text that it replaced is now the first in History.");
      await refresh();
    };
    const ontoggle = async () => replace(text, (await get(`${file.path}/versions/${version}`)).text);
    return h(".card.hunk", h(".row", h("span.grow", `Version ${versions.length - index}, until ${moment(version / 1e6)}`), button("Restore", restore)),
      h("details", { ontoggle }, h("summary", "Show its text"), text));
  }));
}
