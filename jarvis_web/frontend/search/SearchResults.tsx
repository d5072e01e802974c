import { SearchX } from "lucide";
import { useState } from "preact/hooks";
import { api, type Query } from "../lib/api";
import { counted } from "../lib/format";
import { useDebounced, useLibraryLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Field";
import { Empty, Notice, Working } from "../ui/States";
import { FollowSearch } from "./FollowSearch";
import { type Hit, HitEntry } from "./HitEntry";
import { filtersOf, hasFilters, NO_FILTERS } from "./SearchFilters";

const HITS_AT_A_TIME = 20;
const MOST_HITS = 100;
const TYPING_MILLISECONDS = 90;
// The server finishes a search that the page has given up on, and reranking takes seconds.
const RERANKED_TYPING_MILLISECONDS = 500;

interface Results {
  hits: Hit[];
  corrected: string | null;
  limit: number;
}

async function search(query: Query, limit: number, signal: AbortSignal): Promise<Results> {
  const [hits, { corrected }] = await Promise.all([
    api.get<Hit[]>("search", { ...query, limit }, signal),
    api.get<{ corrected: string | null }>("spelling", { q: query.q }, signal),
  ]);
  return { hits, corrected, limit };
}

function HitList({ label, hits }: { label: string; hits: Hit[] }) {
  return (
    <ul class="list search-hits" aria-label={label}>
      {hits.map((hit, position) => (
        <HitEntry
          key={`${hit.doc_id} ${hit.kind} ${hit.page} ${hit.text}`}
          hit={hit}
          continues={hits[position - 1]?.doc_id === hit.doc_id}
        />
      ))}
    </ul>
  );
}

function Hits({ hits }: { hits: Hit[] }) {
  const likely = hits.filter((hit) => !hit.weak);
  const weak = hits.filter((hit) => hit.weak);
  return (
    <>
      {likely.length > 0 ? (
        <HitList label="Results" hits={likely} />
      ) : (
        <Notice tone="warn" text="Nothing in your library seems to answer this. These are the closest passages." />
      )}
      {weak.length > 0 && (
        <div class="search-weak">
          {likely.length > 0 && <h2 class="caption">Weak matches</h2>}
          <HitList label="Weak matches" hits={weak} />
        </div>
      )}
    </>
  );
}

function NothingMatches() {
  const { params, setParams } = useRoute();
  if (!hasFilters(params)) return <Empty icon={SearchX} title="Nothing matches" text="Try other words." />;
  return (
    <Empty icon={SearchX} title="Nothing matches" text="Try other words, or fewer filters.">
      <Button onClick={() => setParams(NO_FILTERS)}>Search without filters</Button>
    </Empty>
  );
}

function Summary({ results: { hits, corrected }, isBusy }: { results: Results; isBusy: boolean }) {
  const { params, setParams } = useRoute();
  const documents = new Set(hits.map((hit) => hit.doc_id));
  return (
    <div class="row soft search-summary">
      <p class="grow" role="status">
        {corrected ? (
          <>
            Showing results for{" "}
            <Button variant="link" onClick={() => setParams({ q: corrected })}>
              {corrected}
            </Button>
          </>
        ) : (
          `${counted(hits.length, "passage")} from ${counted(documents.size, "document")}`
        )}
      </p>
      {isBusy && <Working text="Searching…" />}
      {hasFilters(params) && (
        <Button variant="link" onClick={() => setParams(NO_FILTERS)}>
          Clear filters
        </Button>
      )}
      <FollowSearch query={params.get("q") ?? ""} />
      <Checkbox
        label="Rerank"
        title="Slower, and a little better"
        checked={params.has("rerank")}
        onChange={(rerank) => setParams({ rerank })}
      />
    </div>
  );
}

export function SearchResults() {
  const { params, setParams } = useRoute();
  const typing = params.has("rerank") ? RERANKED_TYPING_MILLISECONDS : TYPING_MILLISECONDS;
  const settled = useDebounced(params, typing);
  const query = { ...filtersOf(settled), q: settled.get("q"), rerank: settled.has("rerank") };
  const [more, setMore] = useState({ params: settled, limit: HITS_AT_A_TIME });
  const limit = more.params === settled ? more.limit : HITS_AT_A_TIME;
  const { data, error, loading, reload } = useLibraryLoad((signal) => search(query, limit, signal), [query, limit]);

  if (error) {
    return (
      <Notice tone="bad" text={error}>
        <Button small onClick={reload}>
          Try again
        </Button>
        {params.has("rerank") && (
          <Button small onClick={() => setParams({ rerank: false })}>
            Search without reranking
          </Button>
        )}
      </Notice>
    );
  }
  if (!data) return <Working text="Searching…" />;
  const { hits } = data;
  const isBusy = loading || settled !== params;
  return (
    <div class="stack" aria-busy={isBusy}>
      <Summary results={data} isBusy={isBusy} />
      {hits.length > 0 ? <Hits hits={hits} /> : <NothingMatches />}
      {hits.length >= data.limit && data.limit < MOST_HITS && (
        <Button class="search-more" onClick={() => setMore({ params: settled, limit: data.limit + HITS_AT_A_TIME })}>
          Show more
        </Button>
      )}
    </div>
  );
}
