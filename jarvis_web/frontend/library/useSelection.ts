// Which rows of the list are ticked.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, type Query } from "../lib/api";
import { useLatest } from "../lib/hooks";
import type { Order } from "./filters";

export interface Selection {
  ids: ReadonlySet<string>;
  /** With `isRange`, every row from the one that was ticked last gets the same tick. */
  tick: (docId: string, isTicked: boolean, isRange: boolean) => Promise<void>;
  tickAll: () => Promise<void>;
  clear: () => void;
}

/** Other filters drop the ticks, so that no action reaches a document that is not listed. */
export function useSelection(filters: Query, order: Order): Selection {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef("");
  const key = JSON.stringify(filters);
  const latestKey = useLatest(key);
  const clear = () => setIds(new Set());
  useLayoutEffect(clear, [key]);

  /** Every row's id, since most rows have not been fetched. It is empty if the filters have changed meanwhile. */
  async function listedIds(): Promise<string[]> {
    const listed = await api.get<string[]>("document-ids", { ...filters, ...order });
    return latestKey.current === key ? listed : [];
  }

  function set(docIds: string[], isTicked: boolean) {
    const changed = new Set(docIds);
    setIds((before) => new Set(isTicked ? [...before, ...docIds] : [...before].filter((id) => !changed.has(id))));
  }

  async function tick(docId: string, isTicked: boolean, isRange: boolean) {
    const from = anchor.current;
    anchor.current = docId;
    set([docId], isTicked);
    if (!isRange || !from) return;
    const listed = await listedIds();
    const ends = [listed.indexOf(from), listed.indexOf(docId)];
    if (!ends.includes(-1)) set(listed.slice(Math.min(...ends), Math.max(...ends) + 1), isTicked);
  }

  return { ids, tick, tickAll: async () => set(await listedIds(), true), clear };
}
