import { ChangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Change, Proposal } from "../types";
import { editsBetween } from "./merging";

/** A proposed change at its place in the text that is being edited. */
export interface PlacedChange extends Change {
  from: number;
  to: number;
  /** False while the words that it would replace are no longer there. */
  applies: boolean;
}

export const setProposal = StateEffect.define<Proposal | null>();

export const proposedChanges = StateField.define<PlacedChange[]>({
  create: () => [],
  update(current, transaction) {
    for (const effect of transaction.effects)
      if (effect.is(setProposal)) return placed(effect.value, transaction.newDoc);
    if (!transaction.docChanged || !current.length) return current;
    return current.map((change) => moved(change, transaction.changes, transaction.newDoc));
  },
  provide: (field) => EditorView.decorations.from(field, decorations),
});

function placed(proposal: Proposal | null, doc: Text): PlacedChange[] {
  if (!proposal) return [];
  const since = ChangeSet.of(editsBetween(proposal.original, doc.toString()), proposal.original.length);
  return proposal.changes.map((change) => {
    const original = { ...change, from: change.start, to: change.start + change.removed.length, applies: true };
    return moved(original, since, doc);
  });
}

function moved(change: PlacedChange, changes: ChangeSet, doc: Text): PlacedChange {
  const start = changes.mapPos(change.from, 1);
  const end = changes.mapPos(change.to, change.removed ? -1 : 1);
  const from = Math.min(start, end);
  const to = Math.max(start, end);
  if (change.removed) return { ...change, from, to, applies: doc.sliceString(from, to) === change.removed };
  // An insertion has no words of its own to look for, so it lapses if the text around it is replaced.
  return { ...change, from, to, applies: change.applies && changes.touchesRange(change.from) !== "cover" };
}

class Insertion extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Insertion) {
    return other.text === this.text;
  }

  override toDOM() {
    const element = document.createElement("ins");
    element.className = "cm-proposed";
    element.textContent = this.text;
    return element;
  }

  override get lineBreaks() {
    return this.text.split("\n").length - 1;
  }
}

function decorations(changes: PlacedChange[]) {
  const removal = Decoration.mark({ tagName: "del", class: "cm-proposed" });
  const ranges = [];
  for (const { from, to, inserted, applies } of changes) {
    if (applies && from < to) ranges.push(removal.range(from, to));
    if (applies && inserted) ranges.push(Decoration.widget({ widget: new Insertion(inserted), side: 1 }).range(to));
  }
  return Decoration.set(ranges, true);
}
