// A long list of documents, fetched a page at a time as it comes into view.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, connection, messageOf, type Query } from "../lib/api";
import { useLibraryVersion } from "../lib/status";
import type { DocumentPage, ListedDocument } from "./types";

interface Fetched {
  /** Identifies the query that the pages answer. */
  key: string;
  total: number;
  size: number;
  pages: Map<number, { version: string; documents: ListedDocument[] }>;
}

export interface PagedList {
  /** Changes when the rows become those of another query. It is undefined until the first reply. */
  key: string | undefined;
  /** Whether the rows are still those of an earlier query. */
  isStale: boolean;
  total: number;
  at: (index: number) => ListedDocument | undefined;
  error: string | undefined;
  retry: () => void;
}

/** The first page that rows `first` to `last`, or their neighbours, need and that is missing or out of date. */
function neededPage({ total, size, pages }: Fetched, first: number, last: number, version: string): number | undefined {
  const pageOf = (index: number) => Math.floor(Math.max(Math.min(index, total - 1), 0) / size) + 1;
  const wanted = [first, last, (first + last) / 2, last + size, first - size].map(pageOf);
  return wanted.find((page) => pages.get(page)?.version !== version);
}

/**
 * One request runs at a time, and the next asks for what is needed by then. Typing or dragging the scroll bar
 * therefore never queues up work, and the old rows stay until the new ones are there.
 */
export function usePages(query: Query, first: number, last: number): PagedList {
  const version = useLibraryVersion();
  const key = JSON.stringify(query);
  const [fetched, setFetched] = useState<Fetched>();
  const [failure, setFailure] = useState<{ key: string; message: string }>();
  const isFetching = useRef(false);
  const error = failure?.key === key + version ? failure.message : undefined;
  const page = fetched?.key === key ? neededPage(fetched, first, last, version) : 1;

  useLayoutEffect(() => {
    if (isFetching.current || !page || error) return;
    isFetching.current = true;
    api.get<DocumentPage>("documents", { ...query, page }).then(
      ({ total, size, documents }) => {
        isFetching.current = false;
        const pages = new Map(fetched?.key === key ? fetched.pages : []);
        setFetched({ key, total, size, pages: pages.set(page, { version, documents }) });
      },
      (refusal) => {
        isFetching.current = false;
        setFailure({ key: key + version, message: messageOf(refusal) });
      },
    );
  });

  useEffect(() => connection.subscribe((state) => state === "open" && setFailure(undefined)), []);

  return {
    key: fetched?.key,
    isStale: fetched?.key !== key && !error,
    total: fetched?.total ?? 0,
    at: (index) => fetched?.pages.get(Math.floor(index / fetched.size) + 1)?.documents[index % fetched.size],
    error,
    retry: () => setFailure(undefined),
  };
}
