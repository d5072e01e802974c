// What the table is made of, and how its questions and papers are kept in the URL.
import { ApiError, api, saveAs, send } from "../lib/api";

export const MAX_QUESTIONS = 30;
export const MAX_QUESTION_LENGTH = 1000;
export const MAX_PAPERS = 500;

export interface Paper {
  doc_id: string;
  title: string;
  authors: string[];
  year: number | null;
  citation_key: string | null;
  visibility: string;
  retracted: boolean;
  holds: string;
  /** Changes when the paper's text may have. */
  stamp: string;
}

export interface Cell {
  question: string;
  page: number | null;
  page_label: string | null;
  text: string;
  weak: boolean;
  /** A model's short answer. Only one that the passage supports is ever here. */
  answer: string | null;
  note: string | null;
  /** The words of the passage that the question has too. */
  marked: string[];
}

/** The papers with these ids or, with none, all that pass the filters. */
export interface Choice {
  paper: string[];
  words: string;
  author: string;
  year: string;
  tag: string;
  status: string;
  folder: string;
}

export interface PaperList {
  /** How many match, which can be more than a table takes. */
  total: number;
  papers: Paper[];
}

export const ALL_PAPERS: Choice = { paper: [], words: "", author: "", year: "", tag: "", status: "", folder: "" };

export function choiceOf(params: URLSearchParams): Choice {
  const given = (name: string) => params.get(name)?.trim() ?? "";
  return {
    paper: params.getAll("paper").slice(0, MAX_PAPERS),
    words: given("words"),
    author: given("author"),
    year: given("year"),
    tag: given("tag"),
    status: given("status"),
    folder: given("folder"),
  };
}

export function loadPapers({ words, ...rest }: Choice, signal: AbortSignal): Promise<PaperList> {
  return api.get<PaperList>("evidence/papers", { ...rest, q: words }, signal);
}

/** Each question once and on one line, without those that have no words. */
export function tidied(typed: string[]): string[] {
  const lines = typed.map((question) => question.normalize().replace(/\s+/g, " ").trim());
  return [...new Set(lines.filter((question) => /[\p{L}\p{N}]/u.test(question)))];
}

/** Throws an error for the person unless a table can have these questions. */
export function requireWithinLimits(questions: string[]): void {
  if (questions.length > MAX_QUESTIONS) {
    throw new ApiError(`A table takes up to ${MAX_QUESTIONS} questions. Remove some, or start another table.`, 400);
  }
  if (questions.some((question) => question.length > MAX_QUESTION_LENGTH)) {
    throw new ApiError(`A question can have ${MAX_QUESTION_LENGTH.toLocaleString()} characters. Shorten it.`, 400);
  }
}

export const FORMATS = {
  csv: { label: "CSV, for a spreadsheet", file: "evidence.csv" },
  markdown: { label: "Markdown", file: "evidence.md" },
  json: { label: "JSON", file: "evidence.json" },
};
export type Format = keyof typeof FORMATS;

/** Saves the table as it is now. A cell that is still empty says so. */
export async function exportTable(
  form: Format,
  papers: Paper[],
  questions: string[],
  cellAt: (paper: Paper, question: string) => Cell | undefined,
): Promise<void> {
  const note = "The table was exported before this cell was filled.";
  const unfilled = (question: string) => ({ question, note });
  const cellsOf = (paper: Paper) => questions.map((question) => cellAt(paper, question) ?? unfilled(question));
  const rows = papers.map((paper) => ({ ...paper, cells: cellsOf(paper) }));
  const reply = await send("POST", "evidence/export", { form, questions, rows });
  saveAs(await reply.blob(), FORMATS[form].file);
}
