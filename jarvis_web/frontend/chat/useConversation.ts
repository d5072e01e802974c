// Loading a conversation, and following its answer while that is written.
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { ApiError, api, connection, messageOf } from "../lib/api";
import type { Conversation, PartialAnswer } from "./types";

const POLL_MILLISECONDS = 100;
const LONGEST_RETRY_MILLISECONDS = 2000;
const REPLY_MILLISECONDS = 15_000;
const INTERRUPTED = "Jarvis was closed before the answer was finished.";
const BLANK: Conversation = {
  id: "",
  exists: false,
  title: "",
  private: false,
  model: null,
  usage: {},
  turns: [],
  question: null,
  setback: null,
};

interface Followed {
  /** Undefined until the server has sent the one that is wanted. */
  conversation?: Conversation;
  partial?: PartialAnswer;
  /** Whether the latest request failed, and is being tried again. */
  reconnecting?: boolean;
  error?: string;
}

type Report = (changes: Followed) => void;

const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Asks until there is a reply, since the answer goes on at the server whatever happens to one request. */
async function persistently<T>(path: string, signal: AbortSignal, report: Report): Promise<T> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      if (connection.value !== "signed out") {
        const reply = await api.get<T>(path, {}, AbortSignal.any([signal, AbortSignal.timeout(REPLY_MILLISECONDS)]));
        if (failures) report({ reconnecting: false });
        return reply;
      }
    } catch {
      signal.throwIfAborted();
    }
    report({ reconnecting: true });
    await pause(Math.min(POLL_MILLISECONDS * 2 ** failures, LONGEST_RETRY_MILLISECONDS));
  }
}

async function followAnswer(path: string, signal: AbortSignal, report: Report): Promise<void> {
  let shown = "";
  for (;;) {
    const partial = await persistently<PartialAnswer | null>(`${path}/live`, signal, report);
    if (!partial) return;
    if (JSON.stringify(partial) !== shown) report({ partial });
    shown = JSON.stringify(partial);
    await pause(POLL_MILLISECONDS);
  }
}

/** A server that was restarted knows nothing of the question that it was answering, so the page supplies it. */
function withLostQuestion(before: Conversation, after: Conversation): Conversation {
  const turn = after.turns[before.turns.length];
  const isAnswered = turn && turn.answer !== null;
  if (!before.question || after.question || after.setback || isAnswered) return after;
  const failure = { question: before.question, message: INTERRUPTED, local_model: null, at: Date.now() };
  return { ...after, setback: { ...failure, kind: "failed", kept: Boolean(turn) } };
}

async function follow(id: string, signal: AbortSignal, report: Report): Promise<void> {
  const path = `conversations/${encodeURIComponent(id)}`;
  let conversation = await api.get<Conversation>(path, {}, signal).catch((error) => {
    if (error instanceof ApiError && error.status === 400) throw error;
    return persistently<Conversation>(path, signal, report);
  });
  report({ conversation, error: undefined, reconnecting: false });
  while (conversation.question) {
    await followAnswer(path, signal, report);
    conversation = withLostQuestion(conversation, await persistently<Conversation>(path, signal, report));
    report({ conversation, partial: undefined });
  }
}

/** With no id, it is a conversation that has not begun. */
export function useConversation(id: string): Followed & { reload: () => void } {
  const [state, setState] = useState<Followed & { id?: string }>({});
  const [reloads, setReloads] = useState(0);
  const reload = useCallback(() => setReloads((count) => count + 1), []);

  useLayoutEffect(() => {
    if (!id) return;
    const controller = new AbortController();
    const report: Report = (changes) => {
      if (!controller.signal.aborted) setState((old) => ({ ...(old.id === id ? old : { id }), ...changes }));
    };
    follow(id, controller.signal, report).catch((error) => report({ error: messageOf(error) }));
    return () => controller.abort();
  }, [id, reloads]);

  if (!id) return { conversation: BLANK, reload };
  return state.id === id ? { ...state, reload } : { reload };
}
