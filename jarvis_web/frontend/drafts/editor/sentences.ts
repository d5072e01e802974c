import type { EditorState } from "@codemirror/state";

export interface Sentence {
  from: number;
  to: number;
  text: string;
}

const LOOK_AROUND = 3000;
const CITATION = /\[[^[\]]*@[^[\]]*\]|\[@[^\s\]]*|\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\]){0,2}\{[^{}]*\}/g;
const ABBREVIATION = String.raw`\b(?:al|e\.g|i\.e|cf|vs|[Ff]igs?|[Ee]qs?|[Rr]efs?|pp?|approx|ca|Dr|Prof|spp?)|(?<![°\d] ?)\b[A-Z]`;
const STOP = String.raw`(?<!${ABBREVIATION})[.!?]["”’')*_]*(?:[ ~]?\0+\.?)*\s+(?=[^a-z\s]|$)|[。！？]`;
const HEADING = String.raw`#{1,6} |\\(?:(?:sub)*section|chapter|begin|end|label|maketitle)\b|%`;
const BLOCK_END = String.raw`\n\s*\n|\n(?=\s*(?:[-*+] |\d+[.)] |\\item\b|${HEADING}))|(?<=^\s*(?:${HEADING}).*)\n`;
const BOUNDARY = new RegExp(`${STOP}|${BLOCK_END}`, "gm");

/** The selected words, or else the sentence that holds the caret or has just ended before it. */
export function sentenceAtCaret(state: EditorState): Sentence | null {
  const { from, to, empty } = state.selection.main;
  if (!empty) return trimmed(state, from, to);
  if (!state.doc.lineAt(from).text.trim()) return null;
  const offset = Math.max(from - LOOK_AROUND, 0);
  // A stand-in of the same length hides the full stops inside citations.
  const text = state.sliceDoc(offset, from + LOOK_AROUND).replace(CITATION, (found) => "\0".repeat(found.length));
  const ends = [...text.matchAll(BOUNDARY)].map((found) => offset + found.index + found[0].length);
  const isAtLineEnd = !state.sliceDoc(from, state.doc.lineAt(from).to).trim();
  const last = [...ends, offset + text.length].find((end) => (isAtLineEnd ? end >= from : end > from)) ?? from;
  return trimmed(state, ends.filter((end) => end < last).at(-1) ?? offset, last);
}

function trimmed(state: EditorState, from: number, to: number): Sentence | null {
  const whole = state.sliceDoc(from, to);
  const text = whole.trim();
  const start = from + whole.indexOf(text);
  return /\p{L}/u.test(text) ? { from: start, to: start + text.length, text } : null;
}

export function withoutCitations(text: string): string {
  return text.replace(new RegExp(`[ ~]?(?:${CITATION.source})`, "g"), "").replace(/\s+/g, " ");
}

export function keysIn(text: string): string[] {
  return (text.match(CITATION) ?? []).flatMap((citation) => citation.split(/[\s,;@{}[\]]+/));
}
