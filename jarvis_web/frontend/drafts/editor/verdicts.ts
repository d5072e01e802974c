import {
  type ChangeDesc,
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, keymap, type LayerMarker, layer } from "@codemirror/view";
import { CircleCheck, CircleDashed, createElement, type IconNode, TriangleAlert } from "lucide";
import type { CheckedSentence } from "../types";

/** How a verdict is shown. One that is `unsure` could not be compared with the paper, which is no cause for alarm. */
export type Look = "supported" | "unsure" | "flagged";
const BY_URGENCY: Look[] = ["supported", "unsure", "flagged"];
export const ICONS: Record<Look, IconNode> = { supported: CircleCheck, unsure: CircleDashed, flagged: TriangleAlert };

export interface Verdict {
  from: number;
  to: number;
  row: CheckedSentence;
}

export function lookOf(row: CheckedSentence): Look {
  if (row.flags.length || row.verdict === "differs") return "flagged";
  return row.verdict === "supported" ? "supported" : "unsure";
}

export const setVerdicts = StateEffect.define<Verdict[]>();

export const verdicts = StateField.define<Verdict[]>({
  create: () => [],
  update(current, transaction) {
    for (const effect of transaction.effects) if (effect.is(setVerdicts)) return effect.value;
    return transaction.docChanged ? surviving(current, transaction.startState.doc, transaction.changes) : current;
  },
  provide: (field) => EditorView.decorations.from(field, underlines),
});

/** The verdicts whose sentences the changes leave alone, in their new places. */
export function surviving(all: Verdict[], doc: Text, changes: ChangeDesc): Verdict[] {
  return all
    .filter(({ from, to }) => {
      // Deleting the space or the full stop before a sentence, or the space after it, makes it another sentence.
      const before = /\S?\s*$/.exec(doc.sliceString(Math.max(from - 4, 0), from))?.[0].length ?? 0;
      let isTouched = changes.touchesRange(from, to) !== false;
      changes.iterChangedRanges((start, end) => {
        isTouched ||= start < end && start < from && end > from - before;
      });
      return !isTouched;
    })
    .map(({ from, to, row }) => ({ from: changes.mapPos(from), to: changes.mapPos(to), row }));
}

export function verdictAtCaret(state: EditorState): Verdict | undefined {
  const { head } = state.selection.main;
  return state.field(verdicts).find(({ from, to }) => from <= head && head <= to);
}

function underlines(all: Verdict[]) {
  const mark = Decoration.mark({ class: "cm-flagged" });
  const flagged = all.filter(({ row, from, to }) => from < to && lookOf(row) === "flagged");
  return Decoration.set(flagged.map(({ from, to }) => mark.range(from, to)));
}

/** A mark beside the row on which a sentence ends. A gutter has one place for a line, which is often a paragraph. */
class MarginMark implements LayerMarker {
  constructor(
    readonly verdict: Verdict,
    readonly left: number,
    readonly top: number,
    readonly open: (verdict: Verdict) => void,
  ) {}

  eq(other: MarginMark) {
    return other.verdict === this.verdict && other.left === this.left && other.top === this.top;
  }

  draw() {
    const mark = document.createElement("div");
    const look = lookOf(this.verdict.row);
    mark.className = `cm-verdict cm-verdict-${look}`;
    mark.append(createElement(ICONS[look], { width: "100%", height: "100%" }));
    mark.title = this.verdict.row.reason;
    mark.style.left = `${this.left}px`;
    mark.style.top = `${this.top}px`;
    mark.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.open(this.verdict);
    });
    return mark;
  }
}

function marginMarks(view: EditorView, open: (verdict: Verdict) => void): MarginMark[] {
  const scroller = view.scrollDOM.getBoundingClientRect();
  const left = view.contentDOM.getBoundingClientRect().left - scroller.left + view.scrollDOM.scrollLeft;
  const urgency = (verdict: Verdict) => BY_URGENCY.indexOf(lookOf(verdict.row));
  const byRow = new Map<number, MarginMark>();
  for (const verdict of view.state.field(verdicts)) {
    const isDrawn = view.viewport.from <= verdict.to && verdict.to <= view.viewport.to;
    const place = isDrawn ? view.coordsAtPos(verdict.to, -1) : null;
    if (!place) continue;
    const top = Math.round((place.top + place.bottom) / 2 - scroller.top + view.scrollDOM.scrollTop);
    const other = byRow.get(top);
    if (!other || urgency(verdict) > urgency(other.verdict)) byRow.set(top, new MarginMark(verdict, left, top, open));
  }
  return [...byRow.values()];
}

/** Shows the verdicts. A click on a mark, or F8, puts the caret in its sentence and calls `onOpen`. */
export function verdictMargin(onOpen: () => void): Extension {
  function open(view: EditorView, verdict: Verdict | undefined): boolean {
    if (!verdict) return false;
    view.dispatch({
      selection: { anchor: verdict.to },
      effects: EditorView.announce.of(verdict.row.reason),
      scrollIntoView: true,
    });
    view.focus();
    onOpen();
    return true;
  }
  function next(view: EditorView) {
    const all = view.state.field(verdicts);
    return open(view, all.find(({ to }) => to > view.state.selection.main.head) ?? all[0]);
  }
  function previous(view: EditorView) {
    const all = view.state.field(verdicts);
    return open(view, all.filter(({ to }) => to < view.state.selection.main.head).at(-1) ?? all.at(-1));
  }
  const marks = layer({
    above: true,
    markers: (view) => marginMarks(view, (verdict) => open(view, verdict)),
    update: (update) => update.viewportChanged || update.startState.field(verdicts) !== update.state.field(verdicts),
  });
  return [verdicts, marks, keymap.of([{ key: "F8", run: next, shift: previous }])];
}
