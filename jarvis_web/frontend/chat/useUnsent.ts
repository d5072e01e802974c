// The text in the message box. Each conversation has its own, which lasts through a reload.
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import type { FailedTurn } from "./types";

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
export function useUnsent(id: string, failure?: FailedTurn | null): [string, (id: string, text: string) => void] {
  const [, setChanges] = useState(0);

  const setText = useCallback((of: string, text: string) => {
    keep(of, text);
    setChanges((count) => count + 1);
  }, []);

  useLayoutEffect(() => {
    if (!failure || sessionStorage.getItem(returnedKey(id)) === String(failure.at)) return;
    const typed = unsentText(id);
    if (!typed.includes(failure.question)) setText(id, `${failure.question}\n\n${typed}`.trimEnd());
    sessionStorage.setItem(returnedKey(id), String(failure.at));
  }, [id, failure, setText]);

  return [unsentText(id), setText];
}
