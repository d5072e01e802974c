import { Check, Quote } from "lucide";
import { api } from "../../lib/api";
import { useDebounced, useLibraryLoad } from "../../lib/hooks";
import { useStore } from "../../lib/store";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Notice, Working } from "../../ui/States";
import { insertCitation } from "../editor/inserting";
import { keysIn, type Sentence, sentenceAtCaret, withoutCitations } from "../editor/sentences";
import type { OpenFile } from "../files/OpenFile";
import { MOD } from "../keys";
import type { Suggestion } from "../types";
import { PassageLink } from "./PassageLink";

const PAUSE_MILLISECONDS = 400;

export function CitePane({ file }: { file: OpenFile }) {
  const sentence = sentenceAtCaret(useStore(file.editor));
  const claim = withoutCitations(sentence?.text ?? "");
  const asked = useDebounced(claim, PAUSE_MILLISECONDS);
  const load = async (signal: AbortSignal) =>
    asked ? api.post<Suggestion[]>("editor/suggestions", { name: file.name, sentence: asked }, signal) : [];
  const { data = [], error, loading } = useLibraryLoad(load, [asked]);
  if (!sentence) {
    return (
      <p class="drafts-body soft">
        Put the caret in a sentence, or select some words, to see which of your papers could be cited for them. In the
        text, <kbd>{MOD}J</kbd> opens this pane.
      </p>
    );
  }
  const isBehind = loading || asked !== claim;
  return (
    <div class="drafts-body stack">
      <p class="drafts-claim abridged">{claim}</p>
      {isBehind && <Working text="Looking through the library…" />}
      {error && <Notice tone="bad" text={error} />}
      {!isBehind && !error && data.every(({ weak }) => weak) && (
        <p class="soft">Nothing in the library clearly says this.{data.length > 0 && " These come closest."}</p>
      )}
      {!isBehind &&
        !error &&
        data.map((found) => <SuggestionCard key={found.doc_id} file={file} sentence={sentence} found={found} />)}
    </div>
  );
}

function SuggestionCard({ file, sentence, found }: { file: OpenFile; sentence: Sentence; found: Suggestion }) {
  const key = found.citation_key;
  const isCited = key !== null && keysIn(sentence.text).includes(key);
  function cite(chosen: string) {
    insertCitation(file.view, file.format, sentence, chosen);
    file.view.focus();
  }
  return (
    <article class="card stack drafts-card">
      <div class="row drafts-heading">
        <b class="clip grow">{key ?? "A note, which has no key"}</b>
        {found.weak && <Badge tone="neutral">Loose match</Badge>}
        {isCited && <Badge icon={Check}>Cited</Badge>}
        {key && !isCited && (
          <Button small icon={Quote} aria-label={`Cite ${key}`} onClick={() => cite(key)}>
            Cite
          </Button>
        )}
      </div>
      <PassageLink passage={found} />
    </article>
  );
}
