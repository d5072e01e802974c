// The text in the message box. Each conversation has its own, which lasts through a reload.
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import type { Setback } from "./types";

const textKey = (id: string) => `chat-unsent-${id}`;
const returnedKey = (id: string) => `chat-returned-${id}`;
const texts = new Map<string, string>();

export const unsentText = (id: string) => texts.get(id) ?? sessionStorage.getItem(textKey(id)) ?? "";

function keep(id: string, text: string): void {
  texts.set(id, text);
  try {
    sessionStorage.setItem(textKey(id), text);
  } catch {
    // The browser's storage is full, so the text lasts only until a reload.
  }
}

/** A question that got no answer comes back once, above anything that has been typed since. */
export function useUnsent(id: string, setback?: Setback | null): [string, (id: string, text: string) => void] {
  const [, setChanges] = useState(0);

  const setText = useCallback((of: string, text: string) => {
    keep(of, text);
    setChanges((count) => count + 1);
  }, []);

  useLayoutEffect(() => {
    if (!setback || sessionStorage.getItem(returnedKey(id)) === String(setback.at)) return;
    const typed = unsentText(id);
    if (!typed.includes(setback.question)) setText(id, `${setback.question}\n\n${typed}`.trimEnd());
    sessionStorage.setItem(returnedKey(id), String(setback.at));
  }, [id, setback, setText]);

  return [unsentText(id), setText];
}
