import { useState } from "preact/hooks";
import { useStored } from "../lib/hooks";
import { useStore } from "../lib/store";
import { Checkbox } from "../ui/Field";
import { Notice } from "../ui/States";
import { filledRows } from "./cells";
import { Grid } from "./Grid";
import { Progress } from "./Progress";
import { EditDialog } from "./Questions";
import { MAX_PAPERS, type Paper } from "./table";
import type { Answering } from "./useAnswering";
import { useFilling } from "./useFilling";

interface FillingTableProps {
  papers: Paper[];
  /** How many papers match the choice. */
  total: number;
  questions: string[];
  answering: Answering;
  onChange: (questions: string[]) => void;
}

/** The table, which fills itself, under a line that says how far it has come. */
export function FillingTable({ papers, total, questions, answering, onChange }: FillingTableProps) {
  useStore(filledRows);
  const filling = useFilling(papers, questions);
  const [compact, setCompact] = useStored("evidence-compact", false);
  const [edited, setEdited] = useState<string | null>(null);
  const error = filling.error || answering.error;
  const tooMany = `This table has the first ${MAX_PAPERS} of ${total.toLocaleString()} papers. Choose fewer, or use \`jarvis table\`, which takes any number.`;
  return (
    <>
      <div class="row soft evidence-status">
        <Progress papers={papers} questions={questions} filling={filling} answering={answering} />
        <Checkbox label="Compact rows" checked={compact} onChange={setCompact} />
        {total > papers.length && <Notice tone="warn" text={tooMany} />}
        {error && <Notice tone="bad" text={error} />}
      </div>
      <div class="scroll evidence-scroll">
        <Grid
          papers={papers}
          questions={questions}
          compact={compact}
          isFilling={filling.state === "running"}
          onEdit={setEdited}
          onChange={onChange}
        />
      </div>
      {edited && (
        <EditDialog question={edited} questions={questions} onChange={onChange} onClose={() => setEdited(null)} />
      )}
    </>
  );
}
