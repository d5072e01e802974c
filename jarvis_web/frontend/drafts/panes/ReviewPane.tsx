import type { Text } from "@codemirror/state";
import { Check, X } from "lucide";
import { useRef } from "preact/hooks";
import { counted } from "../../lib/format";
import { useStore } from "../../lib/store";
import { Button } from "../../ui/Button";
import { type PlacedChange, proposedChanges } from "../editor/proposed";
import type { OpenFile } from "../files/OpenFile";
import { showRange } from "../files/openFiles";

const CONTEXT_CHARACTERS = 60;

export function ReviewPane({ file }: { file: OpenFile }) {
  const pane = useRef<HTMLDivElement>(null);
  const state = useStore(file.editor);
  const changes = state.field(proposedChanges);
  const numbers = changes.map(({ number }) => number);

  /** The button that was pressed goes with its change, so the focus moves on to the next change first. */
  async function decide(change: PlacedChange, isAccepted: boolean) {
    const cards = [...(pane.current?.querySelectorAll("article") ?? [])];
    const index = changes.indexOf(change);
    const next = cards[index + 1] ?? cards[index - 1];
    await (isAccepted ? file.accept([change.number]) : file.reject([change.number]));
    if (next) next.querySelector<HTMLElement>(".drafts-decide button:enabled")?.focus();
    else file.view.focus();
  }

  return (
    <div ref={pane} class="drafts-body stack">
      <div class="row">
        <p class="soft grow">{counted(changes.length, "change")} proposed. Accepting saves the file.</p>
        <Button small disabled={!changes.some(({ applies }) => applies)} onClick={() => file.accept(numbers)}>
          Accept all
        </Button>
        <Button small onClick={() => file.reject(numbers)}>
          Reject all
        </Button>
      </div>
      {changes.map((change, index) => (
        <article
          key={change.number}
          class="card stack drafts-card"
          aria-label={`Change at line ${state.doc.lineAt(change.from).number}`}
        >
          {change.reason && change.reason !== changes[index - 1]?.reason && <p>{change.reason}</p>}
          <Wording doc={state.doc} change={change} />
          {!change.applies && <p class="soft">You have changed these words since, so this can only be rejected.</p>}
          <div class="row drafts-heading">
            <div class="row drafts-decide">
              <Button small icon={Check} disabled={!change.applies} onClick={() => decide(change, true)}>
                Accept
              </Button>
              <Button small icon={X} onClick={() => decide(change, false)}>
                Reject
              </Button>
            </div>
            <Button variant="link" onClick={() => showRange(file, change.from, change.to)}>
              Line {state.doc.lineAt(change.from).number}
            </Button>
          </div>
        </article>
      ))}
    </div>
  );
}

function Wording({ doc, change }: { doc: Text; change: PlacedChange }) {
  const start = doc.lineAt(change.from).from;
  const end = doc.lineAt(change.to).to;
  let before = doc.sliceString(Math.max(start, change.from - CONTEXT_CHARACTERS), change.from);
  let after = doc.sliceString(change.to, Math.min(end, change.to + CONTEXT_CHARACTERS));
  if (change.from - start > CONTEXT_CHARACTERS) before = `…${before.replace(/^\S*\s/, "")}`;
  if (end - change.to > CONTEXT_CHARACTERS) after = `${after.replace(/\s\S*$/, "")}…`;
  return (
    <p class="drafts-wording">
      {before}
      {change.removed && <del>{visible(change.removed)}</del>}
      {change.inserted && <ins>{visible(change.inserted)}</ins>}
      {after}
    </p>
  );
}

/** A change of nothing but spacing would otherwise show nothing. */
function visible(text: string): string {
  return text.trim() ? text : text.replaceAll("\n", "↵\n").replaceAll(" ", "·");
}
