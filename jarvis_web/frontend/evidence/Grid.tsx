import { ArrowLeft, ArrowRight, Pencil, Trash2 } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useMemo } from "preact/hooks";
import { api } from "../lib/api";
import { byline, classes, pageName } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { type Place, readerHref, usePlace } from "../lib/router";
import { useStore } from "../lib/store";
import { Badge, DocumentBadges, VerdictMark } from "../ui/Badge";
import { Menu } from "../ui/Menu";
import { Message } from "../ui/Message";
import { filledRows } from "./cells";
import { Passage } from "./Passage";
import type { Cell, Paper } from "./table";

const STEPS: Record<string, { down: number; right: number }> = {
  ArrowUp: { down: -1, right: 0 },
  ArrowDown: { down: 1, right: 0 },
  ArrowLeft: { down: 0, right: -1 },
  ArrowRight: { down: 0, right: 1 },
};

interface GridProps {
  papers: Paper[];
  questions: string[];
  compact: boolean;
  isFilling: boolean;
  onEdit: (question: string) => void;
  onChange: (questions: string[]) => void;
}

export function Grid({ papers, questions, compact, isFilling, onEdit, onChange }: GridProps) {
  const open = usePlace();
  return (
    <table
      class={classes("evidence-grid", compact && "compact", isFilling && "filling")}
      style={{ "--questions": questions.length }}
      aria-label="Passages, by paper and question"
      onKeyDown={moveAmongCells}
    >
      <thead>
        <tr>
          <th scope="col">Paper</th>
          {questions.map((question) => (
            <Heading key={question} question={question} questions={questions} onEdit={onEdit} onChange={onChange} />
          ))}
        </tr>
      </thead>
      <tbody>
        {papers.map((paper) => (
          <Row key={paper.doc_id} paper={paper} questions={questions} open={open?.doc === paper.doc_id ? open : null} />
        ))}
      </tbody>
    </table>
  );
}

/** The arrow keys move to the nearest link in their direction. */
function moveAmongCells(event: TargetedKeyboardEvent<HTMLTableElement>): void {
  const step = STEPS[event.key];
  const from = event.target instanceof HTMLAnchorElement ? event.target.parentElement : null;
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
  if (!step || !isPlain || !(from instanceof HTMLTableCellElement)) return;
  event.preventDefault();
  const { rows } = event.currentTarget;
  const row = from.closest("tr")?.rowIndex ?? 0;
  for (let distance = 1; ; distance++) {
    const cell = rows[row + distance * step.down]?.cells[from.cellIndex + distance * step.right];
    const link = cell?.querySelector("a");
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (link || !cell) return;
  }
}

type HeadingProps = Pick<GridProps, "questions" | "onEdit" | "onChange"> & { question: string };

function Heading({ question, questions, onEdit, onChange }: HeadingProps) {
  const column = questions.indexOf(question);
  const others = questions.filter((other) => other !== question);
  const moveTo = (place: number) => onChange([...others.slice(0, place), question, ...others.slice(place)]);
  // The space says that the last word is not still being typed.
  const { data: spelling } = useLibraryLoad(
    (signal) => api.get<{ corrected: string | null }>("spelling", { q: `${question} ` }, signal),
    [question],
  );
  return (
    <th scope="col">
      <div class="evidence-heading">
        <span class="abridged" title={question}>
          {question}
        </span>
        <Menu
          label={`Change question ${column + 1}`}
          items={[
            { label: "Edit", icon: Pencil, run: () => onEdit(question) },
            column > 0 && { label: "Move left", icon: ArrowLeft, run: () => moveTo(column - 1) },
            column < others.length && { label: "Move right", icon: ArrowRight, run: () => moveTo(column + 1) },
            { label: "Remove", icon: Trash2, danger: true, run: () => onChange(others) },
          ]}
        />
      </div>
      {spelling?.corrected && <p class="soft">Searched as: {spelling.corrected}</p>}
    </th>
  );
}

function Row({ paper, questions, open }: { paper: Paper; questions: string[]; open: Place | null }) {
  const row = useStore(filledRows).get(paper.doc_id);
  // Every row hears of each new cell, and a large table cannot be drawn again that often. Its links hold the view's
  // URL, and stay current because `questions` is made anew from each URL.
  return useMemo(
    () => (
      <tr>
        <th scope="row">
          <a class="evidence-paper" href={readerHref({ doc: paper.doc_id })}>
            <span class="evidence-title">{paper.title}</span>
            <span class="soft">{byline(paper)}</span>
            <span class="row">
              <DocumentBadges of={paper} />
            </span>
          </a>
        </th>
        {questions.map((question) => (
          <td key={question}>
            <Content paper={paper} cell={row?.cells.get(question)} open={open} />
          </td>
        ))}
      </tr>
    ),
    [paper, row, questions, open],
  );
}

function Content({ paper, cell, open }: { paper: Paper; cell: Cell | undefined; open: Place | null }) {
  if (!cell) {
    return (
      <p class="evidence-waiting">
        <span class="unseen">Not filled yet</span>
      </p>
    );
  }
  if (!cell.text) return <p class="evidence-absent">{cell.note}</p>;
  return (
    <a
      class={classes("evidence-cell", cell.weak && "weak")}
      href={readerHref({ doc: paper.doc_id, page: cell.page, passage: cell.text })}
      aria-current={open?.passage === cell.text ? "true" : undefined}
    >
      {cell.answer && (
        <strong class="evidence-answer">
          <VerdictMark compact verdict="supported" reason="The passage has this answer's words and numbers." />
          {cell.answer}
        </strong>
      )}
      {cell.note && (
        <span class="evidence-note">
          <Message text={cell.note} />
        </span>
      )}
      <Passage text={cell.text} marked={cell.weak ? [] : cell.marked} />
      <span class="row evidence-place">
        {cell.weak && (
          <Badge tone="neutral" title="Nothing suggests that this passage answers the question.">
            Weak match
          </Badge>
        )}
        {pageName(cell)}
      </span>
    </a>
  );
}
