// The response style and the prompts. A text that was changed elsewhere is never replaced unasked.
import { useState } from "preact/hooks";
import { ApiError, api, queryString } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { toast } from "../lib/toasts";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorState, Working } from "../ui/States";
import { useLeaveWarning } from "./useForm";

const STYLE = "response_style";

interface Prompt {
  name: string;
  meaning: string;
  text: string;
  hash: string;
  edited: boolean;
}

interface Described {
  settings: { key: string; value: unknown }[];
  response_style_hash: string;
}

/** A save or a revert, given the hash of the text that it may replace. */
type Change = (hash: string) => Promise<unknown>;

async function loadPrompts(): Promise<Prompt[]> {
  const [described, prompts] = await Promise.all([api.get<Described>("settings"), api.get<Prompt[]>("prompts")]);
  const text = String(described.settings.find(({ key }) => key === `chat.${STYLE}`)?.value ?? "");
  const meaning = "How answers should read.";
  return [{ name: STYLE, meaning, text, hash: described.response_style_hash, edited: false }, ...prompts];
}

export function PromptsPage() {
  const { data, error, reload } = useLoad(loadPrompts, []);
  if (error) return <ErrorState error={error} retry={reload} />;
  if (!data) return <Working />;
  return (
    <>
      <p class="soft">A change applies from the next message. No model can edit these.</p>
      {data.map((prompt) => (
        <PromptEditor key={prompt.name} first={prompt} />
      ))}
    </>
  );
}

function PromptEditor({ first }: { first: Prompt }) {
  const [stored, setStored] = useState(first);
  const [text, setText] = useState(first.text);
  const [conflict, setConflict] = useState<{ theirs: Prompt; replace: () => Promise<void> } | null>(null);
  const { name } = first;
  const title = name === STYLE ? "Response style" : `The ${name} prompt`;
  const path = name === STYLE ? `settings/${STYLE}` : `prompts/${name}`;
  const load = async () => (await loadPrompts()).find((prompt) => prompt.name === name) ?? stored;
  useLeaveWarning(text !== stored.text);

  async function apply(change: Change, hash: string, said: string) {
    await change(hash);
    const fresh = await load();
    setStored(fresh);
    // Words that were typed during the save stay.
    setText((now) => (now === text ? fresh.text : now));
    toast(said);
  }

  async function unlessChanged(change: Change, said: string) {
    try {
      await apply(change, stored.hash, said);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      const theirs = await load();
      setConflict({ theirs, replace: () => apply(change, theirs.hash, said) });
    }
  }

  const save = () => unlessChanged((based_on) => api.put(path, { text, based_on }), "Saved.");
  const revert = () => unlessChanged((based_on) => api.delete(path + queryString({ based_on })), "Reverted.");
  return (
    <section class="card stack" aria-label={title}>
      <header>
        <h2>
          {title} {stored.edited && <Badge>Edited</Badge>}
        </h2>
        <p class="soft">{stored.meaning}</p>
      </header>
      <textarea
        class="settings-prompt"
        aria-label={title}
        placeholder={name === STYLE ? "Terse, in British English, with no bullet points" : undefined}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row">
        <Button variant={text === stored.text ? undefined : "primary"} onClick={save}>
          Save
        </Button>
        {stored.edited && <Button onClick={revert}>Revert</Button>}
      </div>
      {conflict && (
        <Dialog
          title="Changed elsewhere"
          action="Replace it"
          onSubmit={conflict.replace}
          onClose={() => setConflict(null)}
        >
          <p>This text has changed since you opened it, and nothing was overwritten. It now says:</p>
          <pre class="card">{conflict.theirs.text}</pre>
          <p class="soft">If you replace it, a copy is kept with the earlier prompts in the library's folder.</p>
        </Dialog>
      )}
    </section>
  );
}
