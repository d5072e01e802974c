// Which model the next question goes to. The server decides what a conversation may use.
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { setTabModel, tabModel } from "./tabModel";
import type { Conversation, Model } from "./types";

export type ModelReply = Model | { refused: string };

export interface ModelChoice {
  /** Undefined while the server is looking it up, and when it cannot be used. */
  model?: Model;
  refusal?: string;
  /** What to send with a question. Null leaves it to the conversation, or to the settings. */
  spec: string | null;
  pick: (model: Model) => void;
}

export function useModel(conversation: Conversation | undefined, reload: () => void): ModelChoice {
  const { active } = useRoute();
  const [picked, setPicked] = useState<{ id?: string; spec?: string }>({});
  const id = conversation?.id;
  // The server keeps the model of a conversation that has turns.
  const isStored = Boolean(conversation?.turns.length);
  const own = picked.id === id ? picked.spec : undefined;
  const wanted = isStored ? null : (own ?? (id ? conversation?.model : tabModel()) ?? null);
  const subject = JSON.stringify([id, wanted, conversation?.model]);

  const { data } = useLoad(
    async (signal) => {
      if (!conversation || !active) return undefined;
      const reply = await api.post<ModelReply>("model", { spec: wanted, conversation: id || null }, signal);
      return { subject, reply };
    },
    [subject, active, conversation?.setback?.at],
  );

  function pick(model: Model) {
    setTabModel(model.spec);
    setPicked({ id, spec: model.spec });
    reload();
  }

  // A reply about another conversation must not decide where this one's question goes.
  const reply = data?.subject === subject ? data.reply : undefined;
  const model = reply && "spec" in reply ? reply : undefined;
  const refusal = reply && "refused" in reply ? reply.refused : undefined;
  return { model, refusal, spec: isStored ? null : (model?.spec ?? wanted), pick };
}
