import { useId, useState } from "preact/hooks";
import { ApiError, api } from "../lib/api";
import { byline, counted } from "../lib/format";
import { useDebounced, useLibraryLoad } from "../lib/hooks";
import { statusFilters } from "../library/labels";
import { usableYear, YearInput } from "../search/YearInput";
import { DocumentBadges } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Field";
import { Notice, Working } from "../ui/States";
import { ALL_PAPERS, type Choice, loadPapers, MAX_PAPERS, type Paper } from "./table";

const TYPING_MILLISECONDS = 150;

interface PaperDialogProps {
  choice: Choice;
  onChoose: (choice: Choice) => void;
  onClose: () => void;
}

/** Ticked papers make a fixed list. With none ticked the filters are kept, so that a new paper joins the table. */
export function PaperDialog({ choice, onChoose, onClose }: PaperDialogProps) {
  const [typed, setTyped] = useState<Choice>({ ...choice, paper: [] });
  const [ticked, setTicked] = useState(choice.paper);
  const asFilters = (given: Choice) => ({ ...given, year: usableYear(given.year) });
  const filters = asFilters(useDebounced(typed, TYPING_MILLISECONDS));
  const { data, error } = useLibraryLoad((signal) => loadPapers(filters, signal), [filters]);
  const listed = data?.papers.map((paper) => paper.doc_id) ?? [];

  function choose() {
    if (ticked.length > MAX_PAPERS) throw new ApiError(`A table takes up to ${MAX_PAPERS} papers. Tick fewer.`, 400);
    onChoose(ticked.length ? { ...ALL_PAPERS, paper: ticked } : asFilters(typed));
  }

  const action = `Use ${counted(ticked.length || listed.length, "paper")}`;
  return (
    <Dialog title="Choose papers" wide action={action} onSubmit={choose} onClose={onClose}>
      <Filters typed={typed} onChange={(changes) => setTyped({ ...typed, ...changes })} />
      {error && <Notice tone="bad" text={error} />}
      <ul class="list evidence-choices" aria-label="Papers">
        {data?.papers.map((paper) => (
          <Option key={paper.doc_id} paper={paper} ticked={ticked} onChange={setTicked} />
        ))}
        {!listed.length && <li class="soft">{data ? "No paper matches." : <Working />}</li>}
      </ul>
      <div class="row">
        <p class="soft grow" role="status">
          {ticked.length ? `${ticked.length} ticked.` : "Tick some, or use all that match."}
          {data &&
            data.total > listed.length &&
            ` The first ${MAX_PAPERS} of ${data.total.toLocaleString()} are listed.`}
        </p>
        <Button small onClick={() => setTicked([...new Set([...ticked, ...listed])])}>
          Tick all listed
        </Button>
        <Button small onClick={() => setTicked([])}>
          Tick none
        </Button>
      </div>
    </Dialog>
  );
}

function Filters({ typed, onChange }: { typed: Choice; onChange: (changes: Partial<Choice>) => void }) {
  const tagList = useId();
  const { data: tags = [] } = useLibraryLoad(
    (signal) => api.get<{ value: string }[]>("facets/tag", { kind: "paper" }, signal),
    [],
  );
  const input = (name: "words" | "author" | "tag" | "folder", label: string) => (
    <input
      aria-label={label}
      placeholder={label}
      autocomplete="off"
      list={name === "tag" ? tagList : undefined}
      value={typed[name]}
      onInput={(event) => onChange({ [name]: event.currentTarget.value })}
    />
  );
  return (
    <div class="row evidence-filters">
      {input("words", "Words of the title or authors")}
      {input("author", "Author")}
      {input("tag", "Tag")}
      <Select
        label="Status"
        options={statusFilters(typed.status)}
        value={typed.status}
        onChange={(status) => onChange({ status })}
      />
      {input("folder", "Folder")}
      <YearInput value={typed.year} onInput={(year) => onChange({ year })} />
      <datalist id={tagList}>
        {tags.map((tag) => (
          <option key={tag.value} value={tag.value} />
        ))}
      </datalist>
    </div>
  );
}

function Option({ paper, ticked, onChange }: { paper: Paper; ticked: string[]; onChange: (ids: string[]) => void }) {
  const others = ticked.filter((id) => id !== paper.doc_id);
  return (
    <li>
      <label>
        <input
          type="checkbox"
          checked={others.length < ticked.length}
          onChange={(event) => onChange(event.currentTarget.checked ? [...others, paper.doc_id] : others)}
        />
        <span class="grow">
          <span class="evidence-title">{paper.title}</span> <DocumentBadges of={paper} />
          <span class="soft">{byline(paper)}</span>
        </span>
      </label>
    </li>
  );
}
