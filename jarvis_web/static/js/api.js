// Calls to the server. The token comes once in the link's fragment, and is kept for this origin alone.

export function takeToken() {
  const given = location.hash.match(/^#token=([\w-]+)$/);
  if (!given) return false;
  localStorage.setItem("token", given[1]);
  history.replaceState(null, "", "#/search");
  return true;
}

async function send(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  if (isJson) headers["Content-Type"] = "application/json";
  const request = { method, headers, body: isJson ? JSON.stringify(body) : body };
  const reply = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("Jarvis does not answer. Is `jarvis-web` still running?");
  });
  if (reply.ok) return reply;
  const said = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(said.error ?? `The server answered ${reply.status}.`), { status: reply.status });
}

const json = (method) => async (path, body) => (await send(method, path, body)).json();
export const [post, put, patch, remove] = ["POST", "PUT", "PATCH", "DELETE"].map(json);
export const get = (path, query) => json("GET")(query ? `${path}?${new URLSearchParams(query)}` : path);

export function saveAs(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const download = async (path, name) => saveAs(await (await send("GET", path)).blob(), name);

/** Runs `work` one call at a time. Calls made meanwhile collapse into one, so replies cannot overtake each other. */
export function latest(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

export function debounced(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
