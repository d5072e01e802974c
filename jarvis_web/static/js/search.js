import { debounced, get, latest } from "./api.js";
import { counted, h, replace } from "./dom.js";
import { hitEntry } from "./reader.js";
import { events, status } from "./status.js";
import { empty, notice, select } from "./widgets.js";

const KINDS = { "": "Everything", paper: "Papers", note: "Notes", highlight: "Highlights", figure: "Figures", digest: "Digests", conversation: "Conversations" };
const YEARS = "\\d{4}|\\d{4}-(\\d{4})?|-\\d{4}";

export const filterInput = (name, label, more = {}) => h("input", { name, placeholder: label, ariaLabel: label, ...more });
export const yearInput = () => filterInput("year", "Year", { pattern: YEARS, title: "2021, 2019-2021 or 2019-" });

export const emptyLibrary = (...more) =>
  empty("library", "Your library is empty", "Run `jarvis-pipeline sync FOLDER` on your papers and your vault, or add one paper to begin with.", more);

export function searchView() {
  const query = h("input.query", { type: "search", name: "q", placeholder: "Search your library", ariaLabel: "Search", autocomplete: "off" });
  const results = h("");
  const form = h("form.stack", { role: "search" }, query, h(".row.filters",
    select({ name: "kind", ariaLabel: "Kind" }, KINDS),
    filterInput("author", "Author"), yearInput(), filterInput("tag", "Tag"), filterInput("folder", "Folder"),
    select({ name: "visibility", ariaLabel: "Visibility" }, { "": "Any privacy", public: "Public", private: "Private" }),
    h("label.check", { title: "Slower, and a little better" }, h("input", { type: "checkbox", name: "rerank", value: "true" }), "Rerank")));

  const search = latest(async () => {
    if (!status.documents) return replace(results, emptyLibrary(h("a.button", { href: "#/library" }, "Go to the library")));
    if (!query.value.trim()) {
      const hint = "Type a question, a sentence that you remember, a DOI, or a \"quoted phrase\". Each result opens at its page.";
      return replace(results, empty("search", `${counted(status.documents, "document")} to search`, hint));
    }
    if (!form.checkValidity()) return;
    try {
      const hits = await get("search", new FormData(form));
      replace(results, hits.length ? h("ul.list", hits.map(hitEntry)) : empty("search", "Nothing matches", "Try other words, or fewer filters."));
    } catch (error) {
      replace(results, notice(error.message, "bad"));
    }
  });

  form.oninput = debounced(search, 80);
  form.onsubmit = (event) => event.preventDefault();
  query.addEventListener("keydown", (event) => {
    if (!["ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    results.querySelector("button")?.focus();
  });
  events.addEventListener("library", () => query.value || search());
  return {
    element: h("section", h(".column.stack", h("h1.unseen", "Search"), form, results)),
    show: () => (query.focus(), search()),
  };
}
