import "./chat.css";
import { Lock } from "lucide";
import { useRef, useState } from "preact/hooks";
import { api } from "../lib/api";
import { useLatest } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { Badge } from "../ui/Badge";
import { SideToggle, Split } from "../ui/Split";
import { ErrorState, Working } from "../ui/States";
import { Composer } from "./Composer";
import { ConversationList } from "./ConversationList";
import { ModelButton } from "./ModelPicker";
import { Thread } from "./Thread";
import type { Ask } from "./types";
import { UsageButton } from "./UsageButton";
import { useConversation } from "./useConversation";
import { useModel } from "./useModel";
import { unsentText, useUnsent } from "./useUnsent";

export function ChatView() {
  const { parts, go } = useRoute();
  const id = parts[0] ?? "";
  const shownId = useLatest(id);
  const { conversation, partial, reconnecting, error, reload } = useConversation(id);
  const choice = useModel(conversation, reload);
  const [text, setText] = useUnsent(id, conversation?.setback);
  const [stopping, setStopping] = useState("");
  const isSending = useRef(false);

  const ask: Ask = async (question, spec) => {
    if (isSending.current || !conversation || !question.trim()) return;
    isSending.current = true;
    const body = { question, conversation: id || null, model: spec ?? choice.spec };
    const started = await api.post<{ id: string }>("turns", body).finally(() => {
      isSending.current = false;
    });
    // What was typed while the question was on its way stays in the box.
    const typed = unsentText(id);
    setText(id, "");
    setText(started.id, typed.startsWith(question) ? typed.slice(question.length).trimStart() : typed);
    if (shownId.current !== id) return;
    if (id) reload();
    else go([started.id]);
  };

  async function stop() {
    setStopping(id);
    await api.post(`conversations/${id}/stop`).finally(() => setStopping(""));
  }

  const progress = stopping === id ? "Stopping…" : "Working…";
  return (
    <Split label="Conversations" side={<ConversationList open={conversation} onChange={reload} />}>
      <header class="bar">
        <SideToggle />
        <h1 class="clip">{conversation?.title || (conversation ? "New conversation" : "Chat")}</h1>
        {conversation?.private && <Badge icon={Lock}>Private</Badge>}
        {conversation && <UsageButton usage={conversation.usage} />}
        {conversation && <ModelButton conversation={conversation} choice={choice} />}
      </header>
      {conversation ? (
        <Thread
          key={id}
          conversation={conversation}
          partial={partial}
          waitingFor={reconnecting ? "Jarvis does not answer. Trying again…" : progress}
          refusal={choice.refusal}
          ask={ask}
          onChange={reload}
        />
      ) : (
        <div class="scroll">
          <div class="column">{error ? <ErrorState error={error} retry={reload} /> : <Working />}</div>
        </div>
      )}
      <Composer
        text={text}
        onInput={(typed) => setText(id, typed)}
        onSend={() => ask(text)}
        onStop={conversation?.question ? stop : undefined}
      />
    </Split>
  );
}
