import { Download } from "lucide";
import { type Query, queryString, saveAs, send } from "../lib/api";
import { toastError } from "../lib/toasts";
import { Menu } from "../ui/Menu";

const FORMATS = [
  { name: "bibtex", label: "BibTeX, for LaTeX and JabRef", suffix: "bib" },
  { name: "csl-json", label: "CSL-JSON, for Zotero and pandoc", suffix: "json" },
  { name: "ris", label: "RIS, for EndNote and Mendeley", suffix: "ris" },
];

/** Saves these papers, or else all that pass the library's filters, as a bibliography. */
export function ExportMenu({ docIds, query }: { docIds?: string[]; query?: Query }) {
  async function save(name: string, suffix: string) {
    const chosen = docIds?.length ? docIds : null;
    const reply = await send("POST", `exports/${name}${queryString(chosen ? {} : (query ?? {}))}`, { doc_ids: chosen });
    saveAs(await reply.blob(), `references.${suffix}`);
  }

  const items = FORMATS.map(({ name, label, suffix }) => ({ label, run: () => save(name, suffix).catch(toastError) }));
  return <Menu label="Export" icon={Download} items={items} labelled />;
}
