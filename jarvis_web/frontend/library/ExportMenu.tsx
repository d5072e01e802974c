import type { Query } from "../lib/api";

/** Saves these papers, or else all that pass the library's filters, as a bibliography. */
export function ExportMenu(_: { docIds?: string[]; query?: Query }) {
  return null;
}
