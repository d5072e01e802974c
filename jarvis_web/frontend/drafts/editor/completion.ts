import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap, tooltips } from "@codemirror/view";
import type { CitablePaper } from "../types";

const KEY = String.raw`[\p{L}\p{M}\d_]*(?:[:./+-][\p{L}\p{M}\d_]+)*`;
const OPENING = String.raw`(?:^|[\s[(;-])@|\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\]){0,2}\{(?:[^{}]*,)?\s*`;
const KEY_BEFORE = new RegExp(`(?:${OPENING})(${KEY}[:_-]?)$`, "u");
const KEY_AFTER = new RegExp(`^${KEY}`, "u");
const LOOK_AROUND = 300;

/** Completes citation keys after `@` and inside `\cite{`. A word of the title or an author's name finds one too. */
export function keyCompletion(findPapers: (typed: string) => Promise<CitablePaper[]>): Extension {
  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos } = context;
    const typed = KEY_BEFORE.exec(state.sliceDoc(Math.max(pos - LOOK_AROUND, 0), pos))?.[1];
    if (typed === undefined) return null;
    const papers = await findPapers(typed);
    const isComplete = papers[0]?.key === typed && !KEY_AFTER.exec(state.sliceDoc(pos, pos + LOOK_AROUND))?.[0];
    if (isComplete && !context.explicit) return null;
    return { from: pos - typed.length, options: papers.map(option), filter: false };
  }
  return [
    autocompletion({ override: [source], icons: false, interactionDelay: 0 }),
    // The list is cut off at the editor's edge, so it is placed within that and not within the window.
    tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}

function option(paper: CitablePaper): Completion {
  const detail = [paper.retracted && "Retracted", paper.by, paper.title].filter(Boolean).join(" · ");
  return { label: paper.key, detail, apply: replaceWholeKey };
}

function replaceWholeKey(view: EditorView, completion: Completion, from: number) {
  const caret = view.state.selection.main.head;
  const rest = KEY_AFTER.exec(view.state.sliceDoc(caret, caret + LOOK_AROUND))?.[0] ?? "";
  view.dispatch({
    changes: { from, to: caret + rest.length, insert: completion.label },
    selection: { anchor: from + completion.label.length },
    annotations: pickedCompletion.of(completion),
    userEvent: "input.complete",
  });
}
