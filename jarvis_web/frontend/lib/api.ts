// Calls to the server. Paths are relative to /api/.
import { Store } from "./store";
import { token } from "./token";

/** A failure whose message was written for the person. `status` is 0 where the server did not answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export type Query = Record<string, string | number | boolean | null | undefined | readonly string[]>;
type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** What the latest reply, or the lack of one, says about the server. */
export const connection = new Store<"open" | "down" | "signed out">("open");

/** Empty, false and missing values are left out, and a list repeats its name. */
export function queryString(query: Query): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) {
      if (item || item === 0) params.append(name, String(item));
    }
  }
  return params.size ? `?${params}` : "";
}

export const apiUrl = (path: string, query: Query = {}) => `/api/${path}${queryString(query)}`;
export const authorization = () => ({ Authorization: `Bearer ${token.value}` });

/** The raw reply. A Blob is sent as it is and any other body as JSON. Throws ApiError unless the reply is a success. */
export async function send(method: Method, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const isRaw = body === undefined || body instanceof Blob;
  const headers = isRaw ? authorization() : { ...authorization(), "Content-Type": "application/json" };
  const sentToken = token.value;
  let reply: Response;
  try {
    reply = await fetch(apiUrl(path), { method, headers, body: isRaw ? body : JSON.stringify(body), signal });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new ApiError("Jarvis does not answer. Is `jarvis web` still running?", 0);
  }
  if (reply.status === 401 && sentToken !== token.value) return send(method, path, body, signal);
  connection.set(reply.status === 401 ? "signed out" : "open");
  if (reply.ok) return reply;
  const said: { error?: string } = await reply.json().catch(() => ({}));
  throw new ApiError(said.error ?? `The server answered ${reply.status}. Reload the page and try again.`, reply.status);
}

async function json<T>(method: Method, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const reply = await send(method, path, body, signal);
  return reply.json();
}

export const api = {
  get: <T>(path: string, query: Query = {}, signal?: AbortSignal) =>
    json<T>("GET", path + queryString(query), undefined, signal),
  post: <T>(path: string, body?: unknown, signal?: AbortSignal) => json<T>("POST", path, body, signal),
  put: <T>(path: string, body?: unknown, signal?: AbortSignal) => json<T>("PUT", path, body, signal),
  patch: <T>(path: string, body?: unknown, signal?: AbortSignal) => json<T>("PATCH", path, body, signal),
  delete: <T>(path: string, body?: unknown, signal?: AbortSignal) => json<T>("DELETE", path, body, signal),
};

export function saveAs(blob: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function download(path: string, name: string): Promise<void> {
  const reply = await send("GET", path);
  saveAs(await reply.blob(), name);
}

export const isAbort = (error: unknown) => error instanceof DOMException && error.name === "AbortError";

/** What to tell the person. A fault of the page's own code is never shown in its own words. */
export function messageOf(error: unknown): string {
  return error instanceof ApiError ? error.message : "Something went wrong. Reload the page and try again.";
}
