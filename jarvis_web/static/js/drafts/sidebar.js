import { patch, post, remove } from "../api.js";
import { button, counted, h, icon } from "../dom.js";
import { badge, dialog, field, menu, notice, select } from "../widgets.js";

const STARTS = {
  md: (title) => `# ${title}\n\n`,
  tex: () => "\\documentclass{article}\n\n\\begin{document}\n\nWrite here.\n\n\\bibliographystyle{plain}\n\\bibliography{references}\n\\end{document}\n",
};
const open = (id, name) => (location.hash = `#/drafts/${id}/${encodeURIComponent(name)}`);

export function newDraft() {
  const content = [field("Title", h("input", { name: "title", required: true })), field("Format", select({ name: "format" }, { md: "Markdown", tex: "LaTeX" }))];
  return dialog("New draft", content, "Create", async ({ title, format }) => {
    const name = `main.${format}`;
    open((await post("drafts", { title, name, text: STARTS[format](title) })).id, name);
  });
}

async function prune(refresh) {
  const { days, drafts } = await post("drafts/prune", { dry_run: true });
  if (!days) return dialog("Prune old drafts", notice("Pruning is off. Set `drafts.retention_days` to turn it on."));
  const content = [h("p", `${counted(drafts.length, "draft")} idle for ${counted(days, "day")} and not marked to keep.`), h("ul", drafts.map(({ title }) => h("li", title)))];
  return dialog("Prune old drafts", content, drafts.length && "Delete them", () => post("drafts/prune", { dry_run: false }).then(refresh), "danger");
}

export function draftList(drafts, current, refresh) {
  const actions = ({ id, title, keep, files }) => () => ({
    "New file…": () => dialog("New file", field("Name, ending in .md, .tex, .bib, .txt or .csv", h("input", { name: "name", required: true })), "Create",
      ({ name }) => post("drafts", { draft: id, name }).then(() => open(id, name))),
    Rename: () => dialog("Rename", field("Title", h("input", { name: "title", value: title })), "Rename", (typed) => patch(`drafts/${id}`, typed).then(refresh)),
    [keep ? "Allow pruning" : "Keep from pruning"]: () => patch(`drafts/${id}`, { keep: !keep }).then(refresh),
    "Show in the file manager": () => post(`drafts/${id}/files/${encodeURIComponent(files[0])}/reveal`),
    "Delete…": () => dialog("Delete this draft?", h("p", `“${title}”, its files and their history will be gone for good.`), "Delete",
      () => remove(`drafts/${id}`).then(refresh), "danger"),
  });
  const file = (draft, name) => h(".item.file",
    h("a.clip", { href: `#/drafts/${draft.id}/${encodeURIComponent(name)}`, ariaCurrent: current?.draft === draft.id && current.name === name ? "page" : null }, name),
    draft.proposals.includes(name) && badge("Review", "warn"));
  return [
    h(".row", button([icon("plus"), "New draft"], () => void newDraft(), ".grow"), menu("Options for all drafts", () => ({ "Prune old drafts…": () => prune(refresh) }))),
    drafts.map((draft) => [
      h(".item", draft.private && icon("lock"), draft.keep && icon("pin"), h("b.clip", draft.title), menu(`Options for ${draft.title}`, actions(draft))),
      draft.problem && notice(draft.problem, "bad"),
      draft.files.map((name) => file(draft, name)),
    ]),
  ];
}
