import { useState } from "preact/hooks";
import { api } from "../../lib/api";
import { useLibraryLoad } from "../../lib/hooks";

type ListPage<Name extends string, Item> = { total: number; size: number } & Record<Name, Item[]>;

/** A document's `highlights` or `backlinks`, of which the server gives a page at a time. */
export function useGrowingList<Item>(docId: string, name: "highlights" | "backlinks") {
  const [count, setCount] = useState(1);
  const loaded = useLibraryLoad(
    async (signal) => {
      const load = (page: number) =>
        api.get<ListPage<typeof name, Item>>(`documents/${docId}/${name}`, { page }, signal);
      const pages = await Promise.all(Array.from({ length: count }, (_, index) => load(index + 1)));
      const items = pages.flatMap((page) => page[name]);
      return { items, total: pages[0]?.total ?? 0 };
    },
    [count],
  );
  const hasMore = loaded.data !== undefined && loaded.data.items.length < loaded.data.total;
  return { ...loaded, hasMore, showMore: () => setCount(count + 1) };
}
