import { useRef, useState } from "preact/hooks";
import { api, messageOf, queryString } from "../../lib/api";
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
  error: string | undefined;
  /** Shows the mark at once and gives its id, so that a comment can be typed while it is being saved. */
  add(mark: NewMark): string;
  edit(mark: Mark, changes: Partial<Pick<Mark, "comment" | "color">>): Promise<void>;
  remove(mark: Mark): Promise<void>;
}

/** A mark as it was saved, or null once it is deleted. Changes are numbered from 1. */
interface Change {
  id: string;
  mark: Mark | null;
  number: number;
}

export const YELLOW = "#ffd400";
export const COLORS = { Yellow: YELLOW, Red: "#ff6666", Green: "#5fb236", Blue: "#2ea8e5", Purple: "#a28ae5" };
const ID_LENGTH = 12;
let lastChange: Promise<unknown> = Promise.resolve();

/** Changes are sent one at a time, so that an edit never overtakes the mark that it is to. */
function inTurn<T>(change: () => Promise<T>): Promise<T> {
  const sent = lastChange.then(change);
  lastChange = sent.catch(() => undefined);
  return sent;
}

/** The highlights and comments made in the app. A change shows at once, and ahead of the next listing. */
export function useMarks({ doc_id, pdf, page_count, page_labels }: Opening): Marks {
  const path = `documents/${doc_id}/marks`;
  const copy = queryString({ source: pdf?.path });
  const changeCount = useRef(0);
  const [changes, setChanges] = useState<Change[]>([]);
  const [unsaved, setUnsaved] = useState<Mark[]>([]);
  const listing = useLibraryLoad(
    async (signal) => {
      const changesIncluded = changeCount.current;
      const { marks } = page_count ? await api.get<{ marks: Mark[] }>(path + copy, {}, signal) : { marks: [] };
      return { marks, changesIncluded };
    },
    [copy, pdf?.version],
  );

  function record(id: string, mark: Mark | null) {
    changeCount.current += 1;
    const change = { id, mark, number: changeCount.current };
    setChanges((before) => [...before, change]);
    listing.reload();
    void refreshStatus();
  }

  function add(drawn: NewMark): string {
    const id = crypto.randomUUID().slice(-ID_LENGTH);
    const page = drawn.boxes[0]?.page ?? 1;
    const shown: Mark = { ...drawn, id, page, page_label: page_labels[page - 1] ?? null, state: "placed" };
    setUnsaved((before) => [...before, shown]);
    inTurn(() => api.post<Mark>(path + copy, { ...drawn, id }))
      .then((saved) => record(id, saved))
      .catch((error) => toast(messageOf(error), { tone: "bad" }))
      .finally(() => setUnsaved((before) => before.filter((other) => other !== shown)));
    return id;
  }

  async function edit({ id }: Mark, fields: Partial<Mark>) {
    record(id, await inTurn(() => api.patch<Mark>(`${path}/${id}${copy}`, fields)));
  }

  async function remove(mark: Mark) {
    await inTurn(() => api.delete(`${path}/${mark.id}`));
    record(mark.id, null);
    const { boxes, text, comment, color } = mark;
    const undo = { label: "Undo", run: () => add({ boxes, text, comment, color }) };
    toast("Deleted.", boxes.length ? { action: undo } : {});
  }

  // A change gives way only to a listing that has it. A mark that went for an instant would close its open editor.
  const { marks: listed = [], changesIncluded = 0 } = listing.data ?? {};
  const merged = new Map<string, Mark | null>([...listed, ...unsaved].map((mark) => [mark.id, mark]));
  for (const { id, mark, number } of changes) {
    if (number > changesIncluded) merged.set(id, mark);
  }
  const all = [...merged.values()].filter((mark) => mark !== null);
  return { all, error: listing.error, add, edit, remove };
}
