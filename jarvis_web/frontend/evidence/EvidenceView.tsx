import "./evidence.css";
import { Download, FileQuestionMark, Files, MessageSquareText, Table2 } from "lucide";
import { useMemo, useState } from "preact/hooks";
import { counted, joined } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { href, useRoute } from "../lib/router";
import { Button } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { Empty, ErrorState, Working } from "../ui/States";
import { AnswerDialog } from "./AnswerDialog";
import { cellAt } from "./cells";
import { FillingTable } from "./FillingTable";
import { PaperDialog } from "./PaperDialog";
import { QuestionForm } from "./Questions";
import {
  type Choice,
  choiceOf,
  exportTable,
  FORMATS,
  type Format,
  loadPapers,
  MAX_QUESTIONS,
  type Paper,
  requireWithinLimits,
  tidied,
} from "./table";
import { useAnswering } from "./useAnswering";

const EXAMPLES = [
  "What is the aim of this study?",
  "Which statistical test was used?",
  "How many participants were there?",
];

export function EvidenceView() {
  const { params, setParams } = useRoute();
  const questions = useMemo(() => tidied(params.getAll("q")).slice(0, MAX_QUESTIONS), [params]);
  const choice = choiceOf(params);
  const { data, error, reload } = useLibraryLoad((signal) => loadPapers(choice, signal), [choice]);
  const papers = (!error && data?.papers) || [];
  const [dialog, setDialog] = useState<"papers" | "answers" | null>(null);
  const close = () => setDialog(null);
  const answering = useAnswering(papers, questions);
  const hasTable = papers.length > 0 && questions.length > 0;

  function setQuestions(fresh: string[]) {
    requireWithinLimits(fresh);
    setParams({ q: fresh });
  }

  function body() {
    if (error) return <ErrorState error={error} retry={reload} />;
    if (!data) return <Working />;
    if (!papers.length) return <NoPapers choice={choice} onChoose={() => setDialog("papers")} />;
    if (!questions.length) return <NoQuestions onAsk={(question) => setQuestions([question])} />;
    return (
      <FillingTable
        papers={papers}
        total={data.total}
        questions={questions}
        answering={answering}
        onChange={setQuestions}
      />
    );
  }

  return (
    <div class="pane evidence">
      <header class="bar">
        <h1>Evidence</h1>
        <Button icon={Files} title="Choose papers" onClick={() => setDialog("papers")}>
          <span class="unseen">Choose papers: </span>
          <span class="clip evidence-choice">{described(choice, papers.length, data?.total)}</span>
        </Button>
        {hasTable && (
          <Button icon={MessageSquareText} onClick={() => setDialog("answers")}>
            Add answers
          </Button>
        )}
        {hasTable && <ExportMenu papers={papers} questions={questions} />}
      </header>
      <QuestionForm questions={questions} onChange={setQuestions} />
      {body()}
      {dialog === "papers" && (
        <PaperDialog choice={choice} onChoose={(fresh) => setParams({ ...fresh })} onClose={close} />
      )}
      {dialog === "answers" && (
        <AnswerDialog papers={papers} questions={questions} onStart={answering.start} onClose={close} />
      )}
    </div>
  );
}

const filtersIn = ({ words, author, year, tag, status, folder }: Choice) =>
  joined(words && `“${words}”`, author, year, tag && `#${tag}`, status, folder);

function described(choice: Choice, count: number, total: number | undefined): string {
  if (total === undefined) return "Papers";
  if (choice.paper.length) return counted(count, "chosen paper");
  const isAll = !filtersIn(choice) && count > 1 && count === total;
  return isAll ? `All ${counted(count, "paper")}` : joined(counted(count, "paper"), filtersIn(choice));
}

function ExportMenu({ papers, questions }: { papers: Paper[]; questions: string[] }) {
  const items = (Object.keys(FORMATS) as Format[]).map((form) => ({
    label: FORMATS[form].label,
    run: () => exportTable(form, papers, questions, cellAt),
  }));
  return <Menu label="Export" labelled icon={Download} items={items} />;
}

function NoPapers({ choice, onChoose }: { choice: Choice; onChoose: () => void }) {
  if (choice.paper.length || filtersIn(choice)) {
    return (
      <Empty
        icon={FileQuestionMark}
        title="No paper matches"
        text="The library has none of the papers that were chosen."
      >
        <Button onClick={onChoose}>Choose other papers</Button>
      </Empty>
    );
  }
  return (
    <Empty icon={FileQuestionMark} title="No papers yet" text="Add some, and you can ask them all at once.">
      <a class="button" href={href("library")}>
        Open the library
      </a>
    </Empty>
  );
}

function NoQuestions({ onAsk }: { onAsk: (question: string) => void }) {
  return (
    <Empty
      icon={Table2}
      title="Ask many papers at once"
      text="Each paper gets a row and each question a column. A cell shows the passage that answers best, and opens its page. Specific questions, in words that the papers would use, work best."
    >
      {EXAMPLES.map((question) => (
        <Button key={question} small onClick={() => onAsk(question)}>
          {question}
        </Button>
      ))}
    </Empty>
  );
}
