// The tags, authors and other values of the listed documents, to pick from.
import type { TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import { api, type Query } from "../lib/api";
import { useDebounced, useLibraryLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { Button } from "../ui/Button";
import { moveFocus } from "../ui/keys";
import { FACETS, type Facet, toggled } from "./filters";
import type { FacetValue } from "./types";

const SHOWN_AT_FIRST = 7;

/** Counts wait for a pause in typing, so that the rows have the server to themselves. */
export function useFacet(name: string, query: Query): FacetValue[] | undefined {
  const settled = useDebounced(JSON.stringify(query), 250);
  const load = (signal: AbortSignal) => api.get<FacetValue[]>(`facets/${name}`, JSON.parse(settled), signal);
  return useLibraryLoad(load, [name, settled]).data;
}

export function Facets({ query }: { query: Query }) {
  return (
    <>
      {FACETS.map((facet) => (
        <FacetList key={facet.name} facet={facet} query={query} />
      ))}
      <p class="soft library-no-facets">Tags, authors and collections of the listed documents appear here.</p>
    </>
  );
}

function FacetList({ facet, query }: { facet: Facet; query: Query }) {
  const { parts, params, setParams, go } = useRoute();
  const [typed, setTyped] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const values = useFacet(facet.name, { ...query, typed }) ?? [];
  const [hasBeenSearched, setHasBeenSearched] = useState(false);
  if (!values.length && !hasBeenSearched) return null;

  const picked = params.getAll(facet.name);
  const isLong = values.length > SHOWN_AT_FIRST;
  const shown = values.filter(({ value }, index) => showsAll || index < SHOWN_AT_FIRST || picked.includes(value));
  const moveByKey = (event: TargetedKeyboardEvent<HTMLElement>) =>
    moveFocus(event, [...event.currentTarget.querySelectorAll("button")], "column");

  function pick(value: string) {
    const change = toggled(params, facet, value);
    // No filter applies to the Problems tab.
    if (parts[0] === "problems") go([], change);
    else setParams(change);
  }

  return (
    <section class="library-facet" aria-label={facet.plural}>
      <h2 class="caption">{facet.plural}</h2>
      {(isLong || hasBeenSearched) && (
        <input
          type="search"
          aria-label={`Find among ${facet.plural.toLowerCase()}`}
          placeholder="Find…"
          value={typed}
          onInput={(event) => {
            setTyped(event.currentTarget.value);
            setHasBeenSearched(true);
          }}
        />
      )}
      <ul class="list" onKeyDown={moveByKey}>
        {shown.map(({ value, count }, index) => (
          <li key={value}>
            <button
              type="button"
              tabIndex={index ? -1 : 0}
              aria-pressed={picked.includes(value)}
              onClick={() => pick(value)}
            >
              <span class="clip grow" title={value}>
                {value}
              </span>{" "}
              <span class="soft">{count.toLocaleString()}</span>
            </button>
          </li>
        ))}
      </ul>
      {!values.length && <p class="soft">None</p>}
      {isLong && (
        <Button variant="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Fewer" : "More"}
          <span class="unseen"> {facet.plural.toLowerCase()}</span>
        </Button>
      )}
    </section>
  );
}
