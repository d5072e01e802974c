import { ApiError, isAbort, messageOf } from "./api";
import { Store } from "./store";

export interface Toast {
  text: string;
  tone?: "bad";
  action?: { label: string; run: () => unknown };
}

export const toasts = new Store<Toast[]>([]);

export function dismiss(shown: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== shown));
}

/** Shows a message for about as long as it takes to read. */
export function toast(text: string, options: Omit<Toast, "text"> = {}): void {
  const shown = { text, ...options };
  toasts.set([...toasts.value.filter((other) => other.text !== text), shown].slice(-4));
  const base = options.action || options.tone ? 8000 : 2500;
  setTimeout(() => dismiss(shown), base + 40 * text.length);
}

/** Tells the person of a failure. Returns whether it was an expected one, and so no fault of the page's code. */
export function toastError(error: unknown): boolean {
  if (isAbort(error)) return true;
  toast(messageOf(error), { tone: "bad" });
  return error instanceof ApiError;
}

export async function copy(text: string, said = "Copied."): Promise<void> {
  await navigator.clipboard.writeText(text);
  toast(said);
}
