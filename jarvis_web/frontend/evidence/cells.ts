// The cells that have been filled. Passages are found again after a reload, and answers, which may cost, are kept.
import { api } from "../lib/api";
import { Store } from "../lib/store";
import type { Cell, Paper } from "./table";

export interface FilledCell extends Cell {
  /** The model that has had its say on this passage. */
  askedOf?: string;
}

/** One paper's cells by question. It is replaced whenever one of them changes. */
export interface FilledRow {
  stamp: string;
  cells: ReadonlyMap<string, FilledCell>;
}

const ANSWER_PREFIX = "evidence-answer ";

/** The rows by their paper's id. */
export const filledRows = new Store<ReadonlyMap<string, FilledRow>>(new Map());

export function cellAt(paper: Paper, question: string): FilledCell | undefined {
  return filledRows.value.get(paper.doc_id)?.cells.get(question);
}

/** The questions that the paper's present text has not been asked. */
export function unfilledQuestions(paper: Paper, questions: string[]): string[] {
  const row = filledRows.value.get(paper.doc_id);
  return questions.filter((question) => row?.stamp !== paper.stamp || !row.cells.has(question));
}

function put(paper: Paper, fresh: [string, FilledCell][]): void {
  const before = filledRows.value.get(paper.doc_id);
  const kept = before?.stamp === paper.stamp ? before.cells : [];
  const row = { stamp: paper.stamp, cells: new Map([...kept, ...fresh]) };
  filledRows.set(new Map(filledRows.value).set(paper.doc_id, row));
}

/** Replaces one cell. Its row keeps its stamp, which may be newer than that of the `paper` that a long run holds. */
export function amend(paper: Paper, question: string, cell: FilledCell): void {
  put({ ...paper, stamp: filledRows.value.get(paper.doc_id)?.stamp ?? paper.stamp }, [[question, cell]]);
}

const answerKey = (paper: Paper, question: string) => `${ANSWER_PREFIX}${paper.doc_id} ${question}`;

/** The cell as a model left it in this tab, if its passage is still the same. */
function withKeptAnswer(paper: Paper, question: string, cell: Cell): FilledCell {
  try {
    const kept: FilledCell | null = JSON.parse(sessionStorage.getItem(answerKey(paper, question)) ?? "null");
    return kept?.text === cell.text ? { ...cell, answer: kept.answer, note: kept.note, askedOf: kept.askedOf } : cell;
  } catch {
    return cell;
  }
}

export async function fillRow(paper: Paper, questions: string[], signal: AbortSignal): Promise<void> {
  const cells = await api.post<Cell[]>("evidence/cells", { doc_id: paper.doc_id, questions }, signal);
  const fresh = cells.map((cell, column): [string, FilledCell] => {
    const question = questions[column] ?? cell.question;
    return [question, withKeptAnswer(paper, question, cell)];
  });
  put(paper, fresh);
}

/** It takes no signal: a call that has been made may be charged for, so its answer is kept even after a stop. */
export async function fillAnswer(paper: Paper, question: string, model: string): Promise<void> {
  const answered = await api.post<Cell>("evidence/answer", { doc_id: paper.doc_id, question, model });
  const cell = { ...answered, askedOf: model };
  amend(paper, question, cell);
  try {
    sessionStorage.setItem(answerKey(paper, question), JSON.stringify(cell));
  } catch {
    // The browser's storage is full. The answer is on screen, and only a reload would lose it.
  }
}
