import { debounced, get, latest, post, put } from "./api.js";
import { stateOf } from "./details.js";
import { button, counted, h, icon, joined, replace } from "./dom.js";
import { openReader } from "./reader.js";
import { emptyLibrary, filterInput, yearInput } from "./search.js";
import { events, failuresOf, follow, refreshStatus, status } from "./status.js";
import { badge, byline, dialog, empty, entry, field, marks, notice, pager, select, toast, working } from "./widgets.js";

const KINDS = { paper: "Papers", note: "Notes", digest: "Digests" };
const STATES = { "": "Any state", complete: "Complete", keyword: "Waiting", failed: "Failed" };
const RECORD_KEYS = ["category", "categories", "type", "status", "entity"];
const DOING = { add: "Adding", remove: "Removing", "set-meta": "Updating", rate: "Rating" };
const RECENT_SECONDS = 600;

export function libraryView() {
  let kind = "paper";
  let page = 1;
  const [progress, tabs, results] = [h(".stack"), h(".tabs"), h(".stack")];
  const ofPapers = [yearInput()];
  const ofNotes = [filterInput("category", "Category"), filterInput("status", "Status")];
  const form = h("form.row.filters", filterInput("q", "Title, author or DOI", { type: "search" }), ofPapers, ofNotes,
    filterInput("tag", "Tag"), select({ name: "state", ariaLabel: "State" }, STATES));

  const list = latest(async () => {
    for (const input of [...ofPapers, ...ofNotes]) input.hidden = input.disabled = ofNotes.includes(input) !== (kind === "note");
    if (!form.checkValidity()) return;
    const found = await get("documents", { ...Object.fromEntries(new FormData(form)), kind, page });
    const pages = Math.ceil(found.total / found.size);
    if (page > Math.max(pages, 1)) return void ((page = 1), list());
    replace(tabs, Object.entries(KINDS).map(([name, label]) =>
      h("a", { href: `#/library/${name}`, ariaCurrent: name === kind ? "page" : null }, label)));
    tabs.hidden = form.hidden = !status.documents;
    if (!status.documents) return replace(results, emptyLibrary(button("Add a paper", () => void add(), ".primary")));
    if (!found.total) return replace(results, empty("library", `No ${KINDS[kind].toLowerCase()} here`, "Try another tab, or fewer filters."));
    replace(results, h("p.soft", counted(found.total, kind)), h("ul.list.tight", found.documents.map(row)),
      pages > 1 && pager(page, pages, (next) => ((page = next), element.scrollTo(0, 0), list())));
  });

  const heading = h(".row", h("h1.grow", "Library"), button([icon("plus"), "Add"], () => void add(), ".primary"));
  const element = h("section", h(".column.stack", heading, progress, tabs, form, results));
  const showProgress = () => (progress.hidden = !replace(progress, progressOf(status)).children.length);
  form.oninput = debounced(() => ((page = 1), list()), 80);
  form.onsubmit = (event) => event.preventDefault();
  events.addEventListener("status", showProgress);
  events.addEventListener("library", list);
  return {
    element,
    show(wanted = "paper") {
      if (wanted !== kind && Object.hasOwn(KINDS, wanted)) [kind, page] = [wanted, 1];
      showProgress();
      return list();
    },
  };
}

function row(found) {
  const record = found.properties.filter(({ key }) => RECORD_KEYS.includes(key)).map(({ value }) => value);
  const facts = found.error ?? joined(byline(found), ...new Set(record), found.date, found.page_count && counted(found.page_count, "page"));
  const state = found.state !== "complete" && badge(stateOf(found), found.error ? "bad" : "");
  return entry(() => openReader({ doc_id: found.doc_id }, found.error ? "Details" : "Read"),
    h("span.title", found.title, marks(found), state), h("span.soft", facts));
}

function progressOf({ backlog, chunks, without_vectors, syncing, dagster, documents, problems, problems_total, requests }) {
  const sync = async () => (await post("sync"), toast("Syncing…"), refreshStatus());
  const failures = failuresOf("sync", "requests");
  const pending = failures.length && !syncing ? (text) => notice(`${text} This waits for the next sync.`, "warn") : working;
  const recent = requests.filter(({ state, made }) => state === "failed" && Date.now() / 1000 - made < RECENT_SECONDS);
  return [
    failures,
    (documents || failures.length) && h(".card.stack",
      h(".row", syncing && h("span.busy"),
        h("span.grow", backlog ? `Searchable by keyword. Still to do: ${backlog}.` : syncing ? "Syncing…" : failures.length ? "The library may be out of date." : `All ${counted(documents, "document")} are indexed.`),
        dagster ? h("a", { href: dagster, target: "_blank" }, "Open the Dagster UI")
          : button("Sync now", sync, "", { disabled: syncing, title: "Run jarvis-pipeline up to sync unattended, and for the Dagster UI" })),
      backlog && h("progress", { max: chunks || 1, value: chunks - without_vectors, ariaLabel: "Chunks that have vectors" })),
    requests.filter(({ state }) => state === "pending").map(({ action, target }) =>
      pending(`${DOING[action]} ${action === "add" ? target.split("/").at(-1) : "a document"}…`)),
    recent.map(({ message }) => notice(message, "bad")),
    problems.map((problem) => notice(problem, "warn")),
    problems_total > problems.length && notice(`And ${counted(problems_total - problems.length, "other problem")}. \`jarvis-query status\` lists them all.`, "warn"),
  ];
}

function add() {
  const files = h("input", { type: "file", multiple: true, accept: status.suffixes?.join(",") ?? "" });
  const content = [
    field("arXiv id, DOI or URL", h("input", { name: "target", placeholder: "1706.03762", autocomplete: "off" })),
    field("Or upload files", files),
    h("label.check", h("input", { type: "checkbox", name: "secret" }), "Private: keep from cloud models"),
  ];
  return dialog("Add to the library", content, "Add", async ({ target, secret }) => {
    if (target.trim() || !files.files.length) await follow(post("documents", { target, private: !!secret }));
    for (const file of files.files) await follow(put(`uploads?${new URLSearchParams({ name: file.name, private: !!secret })}`, file));
  });
}
