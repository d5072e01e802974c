import { useEffect, useState } from "preact/hooks";
import { connection, messageOf } from "../lib/api";
import { fillRow, unfilledQuestions } from "./cells";
import type { Paper } from "./table";

export interface Filling {
  state: "running" | "stopped" | "done";
  /** How many papers have all their passages. */
  done: number;
  /** Why it stopped by itself. */
  error: string;
  stop: () => void;
  resume: () => void;
}

/** Finds the passages that the table lacks, a paper at a time. A new question or paper ends a stop. */
export function useFilling(papers: Paper[], questions: string[]): Filling {
  const wanted = JSON.stringify([questions, papers.map((paper) => paper.doc_id)]);
  const [halt, setHalt] = useState<{ wanted: string; error: string } | null>(null);
  const isHalted = halt?.wanted === wanted;
  const error = isHalted ? halt.error : "";

  useEffect(() => {
    if (isHalted) return;
    setHalt(null);
    const controller = new AbortController();
    fillAll(papers, questions, controller.signal).catch((failure) => {
      if (!controller.signal.aborted) setHalt({ wanted, error: messageOf(failure) });
    });
    return () => controller.abort();
  }, [papers, questions, wanted, isHalted]);

  useEffect(() => {
    if (error) return connection.subscribe((state) => state === "open" && setHalt(null));
  }, [error]);

  const done = papers.filter((paper) => !unfilledQuestions(paper, questions).length).length;
  const unfinished = isHalted ? "stopped" : "running";
  return {
    state: done === papers.length ? "done" : unfinished,
    done,
    error,
    stop: () => setHalt({ wanted, error: "" }),
    resume: () => setHalt(null),
  };
}

async function fillAll(papers: Paper[], questions: string[], signal: AbortSignal): Promise<void> {
  for (const paper of papers) {
    const lacking = unfilledQuestions(paper, questions);
    if (lacking.length) await fillRow(paper, lacking, signal);
  }
}
