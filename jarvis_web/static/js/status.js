// The library's state, polled: views listen for `status`, and for `library` when a sync has published.
import { get, latest } from "./api.js";
import { notice, toast } from "./widgets.js";

export const events = new EventTarget();
export let status = null;
const awaited = new Set();
let timer;

export const refreshStatus = latest(async () => {
  clearTimeout(timer);
  const before = status;
  try {
    status = await get("status");
  } finally {
    const busy = status?.syncing || (awaited.size && !status?.failures.length);
    timer = setTimeout(() => refreshStatus().catch(() => {}), busy ? 700 : 4000);
  }
  for (const request of status.requests) {
    if (request.state !== "pending" && awaited.delete(request.id)) toast(request.message);
  }
  for (const { at, message } of status.failures) {
    if (!before?.failures.some((known) => known.at === at)) toast(message);
  }
  for (const id of awaited) if (!status.requests.some((request) => request.id === id)) awaited.delete(id);
  if (JSON.stringify(before) !== JSON.stringify(status)) events.dispatchEvent(new Event("status"));
  if (before && before.version !== status.version) events.dispatchEvent(new Event("library"));
});

/** Notices of the background jobs with these names whose last run failed. */
export const failuresOf = (...jobs) => status.failures.filter(({ job }) => jobs.includes(job)).map(({ message }) => notice(message, "bad"));

/** Tell the person how a request ends. */
export async function follow(filing) {
  awaited.add((await filing).id);
  await refreshStatus();
}
