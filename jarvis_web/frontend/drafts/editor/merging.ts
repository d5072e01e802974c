import { presentableDiff } from "@codemirror/merge";
import { ChangeSet, Text } from "@codemirror/state";

/** After this long, a comparison of two very different texts settles for coarser changes. */
export const DIFF_LIMITS = { timeout: 300 };

interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Two texts with a common origin, each with those edits of the other that its own do not touch. */
export interface Merged {
  mine: string;
  theirs: string;
}

/** The smallest edits that turn one text into another, so that the caret and the verdicts elsewhere stay. */
export function editsBetween(old: string, text: string): Edit[] {
  return presentableDiff(old, text, DIFF_LIMITS).map((change) => ({
    from: change.fromA,
    to: change.toA,
    insert: text.slice(change.fromB, change.toB),
  }));
}

/** A three-way merge. The two results are equal unless both sides have changed the same words. */
export function merge(base: string, mine: string, theirs: string): Merged {
  const myEdits = editsBetween(base, mine);
  const theirEdits = editsBetween(base, theirs);
  return {
    mine: applied(base, [...myEdits, ...untouched(theirEdits, myEdits)]),
    theirs: applied(base, [...theirEdits, ...untouched(myEdits, theirEdits)]),
  };
}

function untouched(edits: Edit[], others: Edit[]): Edit[] {
  return edits.filter((edit) => !others.some((other) => other.from <= edit.to && edit.from <= other.to));
}

function applied(text: string, edits: Edit[]): string {
  return ChangeSet.of(edits, text.length)
    .apply(Text.of(text.split("\n")))
    .toString();
}
