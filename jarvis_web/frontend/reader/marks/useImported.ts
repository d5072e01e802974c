import { api } from "../../lib/api";
import { type Loaded, useLibraryLoad } from "../../lib/hooks";

/** A highlight or comment that was made in another reader: one of the PDF's own, or one from Zotero. */
export interface Imported {
  source: string;
  page: number | null;
  page_label: string | null;
  type: string;
  text: string | null;
  comment: string | null;
  /** Only those from Zotero have one. */
  color: string | null;
}

interface Listing {
  total: number;
  size: number;
  highlights: (Imported & { mark_id: string | null })[];
}

export function useImported(docId: string): Loaded<Imported[]> {
  return useLibraryLoad(async (signal) => {
    const load = (page: number) => api.get<Listing>(`documents/${docId}/highlights`, { page }, signal);
    const { total, size, highlights } = await load(1);
    for (let page = 2; page <= Math.ceil(total / size); page += 1) highlights.push(...(await load(page)).highlights);
    return highlights.filter((highlight) => !highlight.mark_id);
  }, []);
}
