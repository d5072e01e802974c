// Asking for tags and a read status.
import { api } from "../lib/api";
import { type ChangeRequest, follow } from "../lib/status";

export const READ_STATUSES: Record<string, string> = { unread: "Unread", reading: "Reading", read: "Read" };

/** The options of a filter. A status from a note's frontmatter is among them while it is chosen. */
export const statusFilters = (chosen: string) => ({
  "": "Any status",
  ...(chosen ? { [chosen]: chosen } : {}),
  ...READ_STATUSES,
});

interface LabelChange {
  add?: string[];
  remove?: string[];
  status?: string;
}

export const askForLabels = (docIds: string[], change: LabelChange) =>
  api.post<ChangeRequest>("labels", { doc_ids: docIds, ...change });

export const changeLabels = (docIds: string[], change: LabelChange) => askForLabels(docIds, change).then(follow);
