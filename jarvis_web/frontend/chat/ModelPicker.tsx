import { useRef, useState } from "preact/hooks";
import { ApiError, api } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { href, useRoute } from "../lib/router";
import { WhereBadge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Notice, Working } from "../ui/States";
import type { Conversation, Model } from "./types";
import type { ModelChoice, ModelReply } from "./useModel";

const NAMES_PROVIDER = /^(ollama|anthropic|openrouter|openai)(:|$)/i;

/** The models that are ready. They are listed again on a return to the view, since Settings may have added one. */
export function useModels() {
  const { active } = useRoute();
  return useLoad(async (signal) => (active ? api.get<Model[]>("models", {}, signal) : []), [active]);
}

interface PickerProps {
  conversation: Conversation;
  choice: ModelChoice;
}

export function ModelButton({ conversation, choice }: PickerProps) {
  const [open, setOpen] = useState(false);
  const { model } = choice;
  return (
    <>
      <Button
        class="chat-model"
        title="Choose a model"
        disabled={!!conversation.question}
        onClick={() => setOpen(true)}
      >
        {model && <WhereBadge local={model.local} />}
        <span class="clip">{model?.spec ?? "Choose a model"}</span>
      </Button>
      {open && <ModelPicker conversation={conversation} choice={choice} onClose={() => setOpen(false)} />}
    </>
  );
}

function ModelPicker({ conversation, choice, onClose }: PickerProps & { onClose: () => void }) {
  const { data: models, loading } = useModels();
  const input = useRef<HTMLInputElement>(null);
  const current = choice.model?.spec;

  async function choose(form: FormData) {
    const typed = String(form.get("spec")).trim();
    const spec = NAMES_PROVIDER.test(typed) ? typed : `${current?.split(":")[0] ?? "ollama"}:${typed}`;
    const reply = await api.post<ModelReply>("model", { spec, conversation: conversation.id || null });
    if ("refused" in reply) throw new ApiError(reply.refused, 400);
    choice.pick(reply);
  }

  function submitWith(spec: string) {
    if (!input.current) return;
    input.current.value = spec;
    input.current.form?.requestSubmit();
  }

  return (
    <Dialog title="Choose a model" action="Use it" onSubmit={choose} onClose={onClose}>
      {conversation.private && (
        <Notice text="This conversation has read private text, so it stays with local models." />
      )}
      {loading && <Working text="Asking Ollama what it has…" />}
      {models?.length === 0 && <p class="soft">Ollama has no model to offer, and no cloud key is set.</p>}
      <div class="chat-choices">
        {models?.map(({ spec, local }) => (
          <Button key={spec} aria-pressed={spec === current} onClick={() => submitWith(spec)}>
            <span class="clip">{spec}</span>
            <WhereBadge local={local} />
          </Button>
        ))}
      </div>
      <Field label="Or any other" hint="`ollama`, `anthropic`, `openrouter` or `openai`, a colon, and its name.">
        <input ref={input} name="spec" placeholder="provider:model" autocomplete="off" spellcheck={false} required />
      </Field>
      <p class="soft">
        A cloud model gets your messages and public documents, and never anything private.{" "}
        <a href={href("settings", ["models"])} onClick={onClose}>
          Set up models and keys
        </a>
      </p>
    </Dialog>
  );
}
