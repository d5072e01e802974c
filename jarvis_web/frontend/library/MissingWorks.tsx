// The works that the library's papers cite and that it lacks.
import { BookCheck, Plus } from "lucide";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { byline, counted, joined } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { readerHref, useRoute } from "../lib/router";
import { type ChangeRequest, follow, useStatus } from "../lib/status";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Empty, ErrorState, Notice, Working } from "../ui/States";
import { filterQuery } from "./filters";

interface MissingWork {
  title: string | null;
  authors: string[];
  year: number | null;
  doi: string | null;
  arxiv_id: string | null;
  text: string;
  cited_by: { doc_id: string; title: string; visibility: string }[];
}

interface MissingList {
  works: MissingWork[];
  more: boolean;
  /** How many papers' reference lists have not been read yet. */
  unread: number;
}

const STEP = 50;

export function MissingWorks() {
  const query = filterQuery(useRoute().params);
  const [limit, setLimit] = useState(STEP);
  const load = (signal: AbortSignal) => api.get<MissingList>("missing", { ...query, limit }, signal);
  const { data, error, reload } = useLibraryLoad(load, [query, limit]);
  if (error) return <ErrorState error={error} retry={reload} />;
  if (!data) return <Working />;

  return (
    <div class="scroll">
      <div class="stack library-page">
        {data.unread > 0 && (
          <Notice
            text={`The references of ${counted(data.unread, "paper")} have not been read yet. A sync reads them.`}
          />
        )}
        {!data.works.length && (
          <Empty
            icon={BookCheck}
            title="Nothing is missing"
            text="Works that your papers cite appear here, most cited first."
          />
        )}
        <ul class="list library-cards" aria-label="Missing works">
          {data.works.map((work) => (
            <Work key={work.text} work={work} />
          ))}
        </ul>
        {data.more && (
          <div class="row">
            <Button onClick={() => setLimit(limit + STEP)}>Show more</Button>
          </div>
        )}
      </div>
    </div>
  );
}

function Work({ work }: { work: MissingWork }) {
  const name = work.title ?? work.text;
  // An identifier is always looked up. A reference is looked up only if a public paper prints it.
  const isPublic = work.cited_by.every((paper) => paper.visibility === "public");
  const target = (isPublic && (work.arxiv_id ?? work.doi)) || work.text;
  return (
    <li>
      <div class="stack grow">
        <span class="title">{name}</span>
        <span class="soft">{joined(byline(work), work.doi ?? (work.arxiv_id && `arXiv:${work.arxiv_id}`))}</span>
        <details>
          <summary>Cited by {counted(work.cited_by.length, "paper")}</summary>
          <ul>
            {work.cited_by.map((paper) => (
              <li key={paper.doc_id}>
                <a href={readerHref({ doc: paper.doc_id, panel: "references" })}>{paper.title}</a>
              </li>
            ))}
          </ul>
          <p class="soft">Cited as: {work.text}</p>
        </details>
      </div>
      <AddButton target={target} name={name} />
    </li>
  );
}

function AddButton({ target, name }: { target: string; name: string }) {
  const state = useStatus().requests.find((request) => request.action === "add" && request.target === target)?.state;
  const add = () => api.post<ChangeRequest>("documents", { target }).then(follow);
  if (state === "done") return <Badge tone="good">Added</Badge>;
  const isPending = state === "pending";
  return (
    <Button small icon={Plus} aria-label={`Add ${name}`} aria-disabled={isPending} onClick={() => isPending || add()}>
      {isPending ? "Adding…" : "Add"}
    </Button>
  );
}
