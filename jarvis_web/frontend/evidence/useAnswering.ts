import { useRef, useState } from "preact/hooks";
import { messageOf } from "../lib/api";
import { useLatest } from "../lib/hooks";
import { amend, cellAt, fillAnswer } from "./cells";
import type { Paper } from "./table";

const FAILURES_IN_A_ROW = 3;

export interface Model {
  spec: string;
  local: boolean;
}

export interface Task {
  paper: Paper;
  question: string;
}

export interface Answering {
  /** Null unless a model is being asked. */
  progress: { done: number; total: number } | null;
  /** Why the latest run ended early. */
  error: string;
  start: (tasks: Task[], model: Model) => void;
  stop: () => void;
}

/** The cells that have a passage worth reading, no answer, and no word from this model yet. */
export function unanswered(papers: Paper[], questions: string[], model: Model): Task[] {
  const tasks = papers.flatMap((paper) => questions.map((question) => ({ paper, question })));
  return tasks.filter(({ paper, question }) => {
    const cell = cellAt(paper, question);
    return cell && !cell.weak && !cell.answer && cell.askedOf !== model.spec;
  });
}

/** Asks a model about the cells that the person has agreed to, one at a time. It never starts by itself. */
export function useAnswering(papers: Paper[], questions: string[]): Answering {
  const [progress, setProgress] = useState<Answering["progress"]>(null);
  const [error, setError] = useState("");
  const running = useRef<AbortController | null>(null);
  const isInTable = useLatest(
    ({ paper, question }: Task) => questions.includes(question) && papers.some(({ doc_id }) => doc_id === paper.doc_id),
  );

  function stop() {
    running.current?.abort();
    setProgress(null);
  }

  async function start(tasks: Task[], model: Model) {
    stop();
    setError("");
    running.current = new AbortController();
    const { signal } = running.current;
    let failures = 0;
    for (const [done, task] of tasks.entries()) {
      setProgress({ done, total: tasks.length });
      const failure = isInTable.current(task) ? await attempt(task, model) : "";
      if (signal.aborted) return;
      failures = failure ? failures + 1 : 0;
      if (failures === FAILURES_IN_A_ROW) {
        setError(`The model is asked no more, after ${failures} failures in a row. ${failure}`);
        break;
      }
    }
    setProgress(null);
  }

  return { progress, error, start, stop };
}

/** Gives the cause of a failure, which the cell then shows too. */
async function attempt({ paper, question }: Task, model: Model): Promise<string> {
  try {
    await fillAnswer(paper, question, model.spec);
    return "";
  } catch (failure) {
    const cell = cellAt(paper, question);
    if (cell) amend(paper, question, { ...cell, note: messageOf(failure) });
    return messageOf(failure);
  }
}
