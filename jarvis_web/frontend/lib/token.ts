// The token comes once, in the fragment of the link that `jarvis web` prints. Every tab of this origin shares it.
import { Store } from "./store";

const KEY = "token";

export const token = new Store(localStorage.getItem(KEY) ?? "");

/** Keeps the token if this fragment holds one, and says whether it did. */
export function takeToken(fragment: string): boolean {
  const given = fragment.trim().match(/#token=([\w-]+)$/)?.[1];
  if (!given) return false;
  localStorage.setItem(KEY, given);
  token.set(given);
  return true;
}

addEventListener("storage", (event) => {
  if (event.key === KEY && event.newValue) token.set(event.newValue);
});
