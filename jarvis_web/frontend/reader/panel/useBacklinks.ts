import { useState } from "preact/hooks";
import { api } from "../../lib/api";
import { useLibraryLoad } from "../../lib/hooks";
import type { Listed } from "./DocumentLink";

/** The notes that link to a document, of which the server gives a page at a time. */
export function useBacklinks(docId: string) {
  const [count, setCount] = useState(1);
  const loaded = useLibraryLoad(
    async (signal) => {
      const load = (page: number) =>
        api.get<{ total: number; backlinks: Listed[] }>(`documents/${docId}/backlinks`, { page }, signal);
      const pages = await Promise.all(Array.from({ length: count }, (_, index) => load(index + 1)));
      return { items: pages.flatMap((page) => page.backlinks), total: pages[0]?.total ?? 0 };
    },
    [count],
  );
  const hasMore = loaded.data !== undefined && loaded.data.items.length < loaded.data.total;
  return { ...loaded, hasMore, showMore: () => setCount(count + 1) };
}
