// Finding the library's text on a page. The two differ in spaces, hyphens, ligatures and often in order, so only
// letters and digits are compared.

export interface Span {
  start: number;
  end: number;
}

export interface Quote {
  before: string;
  text: string;
  after: string;
}

const SEED_LETTERS = 12;
const LONGEST_GAP = 40;
const SURE_LETTERS = 40;
const CONTEXT_LETTERS = 12;

export function squash(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "");
}

/** Where a passage is among a page's squashed letters. It is empty if too little of the passage is there. */
export function findPassage(page: string, passage: string): Span[] {
  const wanted = squash(passage);
  if (!wanted) return [];
  const start = page.indexOf(wanted);
  if (start >= 0) return [{ start, end: start + wanted.length }];
  const spans = bridged(sharedRuns(page, wanted), LONGEST_GAP);
  // A short run by itself is a phrase that the page happens to share with the passage.
  const least = Math.min(SURE_LETTERS, wanted.length / 2);
  return bridged([...spans.filter((span) => span.end - span.start >= least), ...findRows(page, passage)], 0);
}

/** The passage's table rows that the page has once. A row is short, and may lie far below its header. */
function findRows(page: string, passage: string): Span[] {
  const rows = passage.match(/^\|.*/gm) ?? [];
  return rows.map(squash).flatMap((row) => {
    const [start, ...others] = occurrences(page, row);
    return start === undefined || others.length ? [] : [{ start, end: start + row.length }];
  });
}

/** Like `findPassage`, but empty if the page has the passage more than once. */
export function findOnlyPassage(page: string, passage: string): Span[] {
  return occurrences(page, squash(passage)).length > 1 ? [] : findPassage(page, passage);
}

/** Where a short text is, told from others like it by the words on either side. */
export function findQuote(page: string, quote: Quote): Span | null {
  const [before, text, after] = [squash(quote.before), squash(quote.text), squash(quote.after)];
  let best: Span | null = null;
  let bestAgreement = Math.min(CONTEXT_LETTERS, before.length + after.length) - 1;
  for (const start of occurrences(page, text)) {
    const end = start + text.length;
    const agreement = sharedEnding(page, start, before) + sharedOpening(page, end, after, 0);
    if (agreement > bestAgreement) {
      best = { start, end };
      bestAgreement = agreement;
    }
  }
  return best;
}

/** Walks along the passage, and takes for each part of it the longest run of the page that agrees. */
function sharedRuns(page: string, wanted: string): Span[] {
  const runs: Span[] = [];
  let offset = 0;
  while (offset + SEED_LETTERS <= wanted.length) {
    const expected = runs.at(-1)?.end ?? 0;
    const candidates = occurrences(page, wanted.slice(offset, offset + SEED_LETTERS)).map((start) => ({
      start,
      end: start + sharedOpening(page, start, wanted, offset),
    }));
    const distance = (span: Span) => Math.abs(span.start - expected);
    const [best] = candidates.sort((a, b) => b.end - b.start - (a.end - a.start) || distance(a) - distance(b));
    if (best) runs.push(best);
    offset += best ? best.end - best.start : 1;
  }
  return runs;
}

function bridged(runs: Span[], longestGap: number): Span[] {
  const spans: Span[] = [];
  for (const run of runs.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && run.start - last.end <= longestGap) last.end = Math.max(last.end, run.end);
    else spans.push({ ...run });
  }
  return spans;
}

function occurrences(page: string, text: string): number[] {
  const starts = [];
  for (let start = text ? page.indexOf(text) : -1; start >= 0; start = page.indexOf(text, start + 1)) {
    starts.push(start);
  }
  return starts;
}

function sharedOpening(page: string, start: number, text: string, offset: number): number {
  let length = 0;
  while (offset + length < text.length && page[start + length] === text[offset + length]) length += 1;
  return length;
}

function sharedEnding(page: string, end: number, text: string): number {
  let length = 0;
  while (length < text.length && page[end - length - 1] === text[text.length - length - 1]) length += 1;
  return length;
}
