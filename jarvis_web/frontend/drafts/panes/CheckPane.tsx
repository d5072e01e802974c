import { useEffect, useRef } from "preact/hooks";
import { counted, joined } from "../../lib/format";
import { useStore } from "../../lib/store";
import { Badge, type Tone, VERDICTS } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Notice, Working } from "../../ui/States";
import { ICONS, type Look, lookOf, type Verdict, verdictAtCaret, verdicts } from "../editor/verdicts";
import type { OpenFile } from "../files/OpenFile";
import { showRange } from "../files/openFiles";
import { PassageLink } from "./PassageLink";

const TONES: Record<Look, Tone> = { supported: "good", unsure: "neutral", flagged: "bad" };

export function CheckPane({ file }: { file: OpenFile }) {
  const state = useStore(file.editor);
  const { checking, error } = useStore(file.checker.status);
  const all = state.field(verdicts);
  const current = verdictAtCaret(state);
  const flagged = all.filter(({ row }) => lookOf(row) === "flagged");
  const supported = all.filter(({ row }) => lookOf(row) === "supported");
  const example = file.format === "latex" ? "\\cite{key}" : "[@key]";
  return (
    <div class="drafts-body stack">
      <div class="row drafts-summary">
        <p class="soft grow">
          {all.length > 0 &&
            joined(counted(all.length, "cited sentence"), `${supported.length} supported`, `${flagged.length} flagged`)}
          {!all.length && !checking && !error && `No sentence cites anything yet. Write ${example}.`}
        </p>
        {checking && <Working text="Checking…" />}
      </div>
      {error && (
        <Notice tone="bad" text={error}>
          <Button small onClick={() => file.checker.check()}>
            Check again
          </Button>
        </Notice>
      )}
      {[...flagged, ...all.filter((verdict) => !flagged.includes(verdict))].map((verdict, index) => (
        <VerdictCard key={index} file={file} verdict={verdict} isCurrent={verdict === current} />
      ))}
      {all.length > 0 && (
        <p class="soft">
          This compares wording and numbers, not meaning. In the text, <kbd>F8</kbd> goes to the next cited sentence.
        </p>
      )}
    </div>
  );
}

function VerdictCard({ file, verdict, isCurrent }: { file: OpenFile; verdict: Verdict; isCurrent: boolean }) {
  const card = useRef<HTMLElement>(null);
  const { row, from } = verdict;
  const look = lookOf(row);
  const messages = new Set([
    row.reason,
    ...row.flags.map(({ message }) => message).filter((message) => !row.reason.includes(message)),
  ]);
  useEffect(() => {
    if (isCurrent) card.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  function goToSentence() {
    showRange(file, verdict.from, verdict.to);
    file.view.focus();
  }
  return (
    <article ref={card} class="card stack drafts-card" aria-current={isCurrent}>
      <div class="row drafts-heading">
        <Badge tone={TONES[look]} icon={ICONS[look]}>
          {look === "flagged" && row.verdict === "supported" ? "Flagged" : VERDICTS[row.verdict].label}
        </Badge>
        <Button variant="link" onClick={goToSentence}>
          Line {file.editor.value.doc.lineAt(from).number}
        </Button>
      </div>
      <p>{row.sentence}</p>
      {[...messages].map((message) => (
        <p key={message} class={`soft drafts-${look}`}>
          {message}
        </p>
      ))}
      {row.evidence.map((found) => (
        <PassageLink key={found.key} passage={found} note={found.holds !== "full text" && found.holds} />
      ))}
    </article>
  );
}
