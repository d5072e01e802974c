// The pairs of papers that are likely to be one work.
import { CopyCheck, Merge } from "lucide";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { readerHref, useRoute } from "../lib/router";
import { type ChangeRequest, follow, outcomeOf } from "../lib/status";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";
import { Empty, ErrorState, Working } from "../ui/States";
import { filterQuery } from "./filters";
import { MergeDialog, PaperFacts } from "./MergeDialog";
import { type ListedDocument, sentence } from "./types";

interface DuplicatePair {
  reason: string;
  documents: ListedDocument[];
}

const STEP = 50;
const idsOf = ({ documents }: DuplicatePair) => documents.map(({ doc_id }) => doc_id);

export function Duplicates() {
  const query = filterQuery(useRoute().params);
  const [limit, setLimit] = useState(STEP);
  const [merging, setMerging] = useState<string[]>();
  const load = (signal: AbortSignal) =>
    api.get<{ total: number; pairs: DuplicatePair[] }>("duplicates", { ...query, limit }, signal);
  const { data, error, reload } = useLibraryLoad(load, [query, limit]);
  if (error) return <ErrorState error={error} retry={reload} />;
  if (!data) return <Working />;

  return (
    <div class="scroll">
      <div class="stack library-page">
        {data.total ? (
          <p class="soft" role="status">
            {counted(data.total, "pair")} of papers may be one work.
          </p>
        ) : (
          <Empty icon={CopyCheck} title="No duplicates" text="Papers that look like one work appear here, with why." />
        )}
        <ul class="list library-cards" aria-label="Likely duplicates">
          {data.pairs.map((pair) => (
            <PairCard key={idsOf(pair).join()} pair={pair} merge={() => setMerging(idsOf(pair))} />
          ))}
        </ul>
        {data.total > data.pairs.length && (
          <div class="row">
            <Button onClick={() => setLimit(limit + STEP)}>Show more</Button>
          </div>
        )}
      </div>
      {merging && <MergeDialog docIds={merging} onClose={() => setMerging(undefined)} />}
    </div>
  );
}

async function dismiss(docIds: string[]) {
  const ask = (undo: boolean) => api.post<ChangeRequest>("not-duplicates", { doc_ids: docIds, undo });
  const outcome = await outcomeOf(await ask(false));
  if (outcome?.state === "failed") toast(outcome.message, { tone: "bad" });
  else if (outcome) toast(outcome.message, { action: { label: "Undo", run: () => ask(true).then(follow) } });
}

function PairCard({ pair, merge }: { pair: DuplicatePair; merge: () => void }) {
  return (
    <li>
      <div class="stack grow library-pair">
        <span class="caption">{sentence(pair.reason)}</span>
        {pair.documents.map((paper) => (
          <div key={paper.doc_id} class="stack">
            <a class="title" href={readerHref({ doc: paper.doc_id })}>
              {paper.title}
            </a>
            <PaperFacts paper={paper} />
          </div>
        ))}
      </div>
      <Button small variant="quiet" onClick={() => dismiss(idsOf(pair))}>
        Not duplicates
      </Button>
      <Button small icon={Merge} onClick={merge}>
        Merge…
      </Button>
    </li>
  );
}
