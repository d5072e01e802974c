import { Play, Square } from "lucide";
import { counted, joined } from "../lib/format";
import { Button } from "../ui/Button";
import { cellAt } from "./cells";
import type { Paper } from "./table";
import type { Answering } from "./useAnswering";
import type { Filling } from "./useFilling";

interface ProgressProps {
  papers: Paper[];
  questions: string[];
  filling: Filling;
  answering: Answering;
}

function summary(papers: Paper[], questions: string[]): string {
  const cells = papers.flatMap((paper) => questions.map((question) => cellAt(paper, question)));
  const weak = cells.filter((cell) => cell?.weak).length;
  const answers = cells.filter((cell) => cell?.answer).length;
  return joined(
    counted(cells.length, "cell"),
    weak > 0 && `${weak.toLocaleString()} weak`,
    answers > 0 && counted(answers, "supported answer"),
  );
}

/** How far the table has come, with the one button that stops or continues it. */
export function Progress({ papers, questions, filling, answering }: ProgressProps) {
  const asking = answering.progress;
  const isRunning = asking !== null || filling.state === "running";
  const isDone = !asking && filling.state === "done";
  const { done, total } = asking ?? { done: filling.done, total: papers.length };
  const reading = isRunning ? "Reading papers" : "Stopped";
  const doing = asking ? "Asking the model" : reading;

  function stop() {
    answering.stop();
    if (filling.state === "running") filling.stop();
  }

  // The count is outside the status, so that a screen reader does not read out every step.
  return (
    <>
      <span role="status">{isDone ? summary(papers, questions) : doing}</span>
      {!isDone && (
        <>
          <progress aria-label={doing} max={total} value={done} />
          <span>{`${done.toLocaleString()} of ${total.toLocaleString()}`}</span>
          <Button small icon={isRunning ? Square : Play} onClick={isRunning ? stop : filling.resume}>
            {isRunning ? "Stop" : "Continue"}
          </Button>
        </>
      )}
    </>
  );
}
