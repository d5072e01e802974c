// The state of the library and of the background jobs, polled from the server.
import { ApiError, api, connection } from "./api";
import { Store, useStore } from "./store";
import { toast } from "./toasts";
import { token } from "./token";

/** A change that was asked for, and that a sync carries out. */
export interface ChangeRequest {
  id: string;
  action: string;
  target: string;
  /** What to call the target: a file's name, an identifier or a title. */
  label: string;
  state: "pending" | "done" | "failed";
  message: string;
}

export interface Status {
  /** Changes whenever a sync publishes. */
  version: string | null;
  documents: number;
  chunks: number;
  without_vectors: number;
  failed: number;
  backlog: string | null;
  problems: string[];
  problems_total: number;
  suffixes: string[];
  max_upload_mb: number;
  syncing: boolean;
  failures: { job: string; at: number; message: string }[];
  dagster: string | null;
  requests: ChangeRequest[];
}

const BUSY_MILLISECONDS = 700;
const IDLE_MILLISECONDS = 4000;

export const status = new Store<Status | null>(null);
const libraryVersion = new Store("");
const awaited = new Map<string, (request: ChangeRequest | null) => void>();
let timer: number | undefined;
let polling: Promise<void> = Promise.resolve();

function take(fresh: Status, asked: string[]): void {
  const before = status.value;
  if (JSON.stringify(before) !== JSON.stringify(fresh)) status.set(fresh);
  libraryVersion.set(fresh.version ?? "");
  for (const id of asked) {
    const request = fresh.requests.find((listed) => listed.id === id) ?? null;
    if (request?.state === "pending") continue;
    awaited.get(id)?.(request);
    awaited.delete(id);
  }
  for (const { at, message } of fresh.failures) {
    if (before && !before.failures.some((known) => known.at === at)) toast(message, { tone: "bad" });
  }
}

async function poll(): Promise<void> {
  clearTimeout(timer);
  const asked = [...awaited.keys()];
  try {
    take(await api.get<Status>("status"), asked);
  } catch (error) {
    if (error instanceof ApiError && error.status === 0) connection.set("down");
    if (error instanceof ApiError && !status.value && error.status >= 400) startFailure.set(error.message);
  }
  // Only a new link ends a refusal, and a new link polls at once.
  if (connection.value === "signed out") return;
  const busy = status.value?.syncing || (awaited.size > 0 && !status.value?.failures.length);
  timer = setTimeout(refreshStatus, busy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}

/** Why the first status could not be read. */
export const startFailure = new Store("");

/** Polls now. Polls run one at a time, so that replies cannot overtake each other. */
export function refreshStatus(): Promise<void> {
  polling = polling.then(poll);
  return polling;
}

export function watchStatus(): void {
  token.subscribe(refreshStatus);
  document.addEventListener("visibilitychange", () => document.hidden || refreshStatus());
  refreshStatus();
}

/** Resolves when a sync has carried the request out or failed to. Null means that the server no longer lists it. */
export function outcomeOf(request: { id: string }): Promise<ChangeRequest | null> {
  const outcome = new Promise<ChangeRequest | null>((resolve) => awaited.set(request.id, resolve));
  refreshStatus();
  return outcome;
}

/** Tells the person how a request ends. */
export function follow(request: { id: string }): void {
  outcomeOf(request).then((ended) => {
    if (ended?.message) toast(ended.message, ended.state === "failed" ? { tone: "bad" } : {});
  });
}

/** Views are only drawn once there is a status. */
export function useStatus(): Status {
  const value = useStore(status);
  if (!value) throw new Error("useStatus was called before the first status arrived.");
  return value;
}

/** A value that changes whenever the library does. */
export const useLibraryVersion = () => useStore(libraryVersion);
