import { useState } from "preact/hooks";
import { api, queryString } from "../../lib/api";
import { useLibraryLoad } from "../../lib/hooks";
import { refreshStatus } from "../../lib/status";
import { toast } from "../../lib/toasts";
import type { PageBox } from "../text/boxes";
import type { Opening } from "../types";

export interface NewMark {
  boxes: PageBox[];
  text: string;
  comment: string;
  color: string;
}

export interface Mark extends NewMark {
  id: string;
  page: number;
  page_label: string | null;
  state: "placed" | "moved" | "lost";
}

export interface Marks {
  all: Mark[];
  /** Marks that are drawn already, and are still being saved. */
  unsaved: NewMark[];
  error: string | undefined;
  add(mark: NewMark): Promise<Mark>;
  edit(mark: Mark, changes: Partial<Pick<Mark, "comment" | "color">>): Promise<void>;
  remove(mark: Mark): Promise<void>;
}

export const YELLOW = "#ffd400";
export const COLORS = { Yellow: YELLOW, Red: "#ff6666", Green: "#5fb236", Blue: "#2ea8e5", Purple: "#a28ae5" };

/** The highlights and comments made in the app. A change shows at once, and ahead of the next listing. */
export function useMarks({ doc_id, pdf, page_count }: Opening): Marks {
  const path = `documents/${doc_id}/marks`;
  const copy = queryString({ source: pdf?.path });
  const [changed, setChanged] = useState(new Map<string, Mark | null>());
  const [unsaved, setUnsaved] = useState<NewMark[]>([]);
  const listing = useLibraryLoad(
    async (signal) => {
      if (!page_count) return [];
      const { marks } = await api.get<{ marks: Mark[] }>(path + copy, {}, signal);
      setChanged(new Map());
      return marks;
    },
    [copy, pdf?.version],
  );

  function record(id: string, mark: Mark | null) {
    setChanged((before) => new Map(before).set(id, mark));
    // This also drops a listing that was asked for before the change.
    listing.reload();
    void refreshStatus();
  }

  async function add(mark: NewMark) {
    setUnsaved((before) => [...before, mark]);
    try {
      const saved = await api.post<Mark>(path + copy, mark);
      record(saved.id, saved);
      return saved;
    } finally {
      setUnsaved((before) => before.filter((other) => other !== mark));
    }
  }

  async function edit({ id }: Mark, changes: Partial<Mark>) {
    record(id, await api.patch<Mark>(`${path}/${id}${copy}`, changes));
  }

  async function remove(mark: Mark) {
    await api.delete(`${path}/${mark.id}`);
    record(mark.id, null);
    const { boxes, text, comment, color } = mark;
    const undo = { label: "Undo", run: () => add({ boxes, text, comment, color }) };
    toast("Deleted.", boxes.length ? { action: undo } : {});
  }

  const merged = new Map<string, Mark | null>([
    ...(listing.data ?? []).map((mark) => [mark.id, mark] as const),
    ...changed,
  ]);
  const all = [...merged.values()].filter((mark) => mark !== null);
  return { all, unsaved, error: listing.error, add, edit, remove };
}
