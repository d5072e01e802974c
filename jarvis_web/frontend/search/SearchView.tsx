import "./search.css";
import { LibraryBig, Search } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "../lib/format";
import { currentPlace, href, lastRoutes, navigate, urlOf, useRoute } from "../lib/router";
import { useStatus } from "../lib/status";
import { Store, useStore } from "../lib/store";
import { Icon } from "../ui/Icon";
import { Empty, Notice } from "../ui/States";
import { SearchFilters } from "./SearchFilters";
import { SearchResults } from "./SearchResults";
import { useTypedParam } from "./useTypedParam";

const focusRequests = new Store(0);

/** Brings the Search view forward as it was left, with its query selected. */
export function focusSearch(): void {
  const last = lastRoutes.value.search;
  navigate(last ? urlOf(last) : href("search"));
  focusRequests.set(focusRequests.value + 1);
}

/** The arrow keys lead from the query down through the results and back. Enter goes to the first result. */
function stepThroughResults(event: TargetedKeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(".search-query input, .search-hit")];
  const position = stops.indexOf(event.target as HTMLElement);
  if (position < 0 || event.isComposing || event.altKey || event.metaKey || event.ctrlKey) return;
  const isDown = event.key === "ArrowDown" || (event.key === "Enter" && position === 0);
  if (!isDown && event.key !== "ArrowUp") return;
  event.preventDefault();
  stops[position + (isDown ? 1 : -1)]?.focus();
}

function Welcome() {
  const { documents, syncing } = useStatus();
  if (documents > 0) {
    const hint =
      "Type a question, a sentence that you remember, a DOI, or a “quoted phrase”. Each result opens at its page.";
    return <Empty icon={Search} title={`${counted(documents, "document")} to search`} text={hint} />;
  }
  if (syncing)
    return <Empty icon={LibraryBig} title="Reading your files" text="You can search as soon as the first are in." />;
  return (
    <Empty
      icon={LibraryBig}
      title="Your library is empty"
      text="Add the folders that hold your papers and notes, or one paper to begin with."
    >
      <a class="button primary" href={href("settings", ["sources"])}>
        Add a folder
      </a>
      <a class="button" href={href("library")}>
        Go to the library
      </a>
    </Empty>
  );
}

export function SearchView() {
  const { active, params } = useRoute();
  const { documents, without_vectors } = useStatus();
  const [query, type] = useTypedParam("q");
  const input = useRef<HTMLInputElement>(null);
  const requests = useStore(focusRequests);

  useEffect(() => {
    if (active && !currentPlace.value) input.current?.focus({ preventScroll: true });
  }, [active]);

  useEffect(() => {
    if (!requests) return;
    input.current?.focus();
    input.current?.select();
  }, [requests]);

  const canSearch = documents > 0 || params.get("kind") === "conversation";
  const isSearching = canSearch && query.trim() !== "";
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the field and the links inside it
    <div class="column stack" onKeyDown={stepThroughResults}>
      <h1 class="unseen">Search</h1>
      <search class="stack">
        <div class="search-query">
          <Icon of={Search} />
          <input
            ref={input}
            type="search"
            aria-label="Search"
            placeholder="Search your library"
            autocomplete="off"
            spellcheck={false}
            value={query}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </div>
        <SearchFilters />
      </search>
      {isSearching && without_vectors > 0 && (
        <Notice
          tone="neutral"
          text="Until the next full sync ends, some passages are found by their words only, not by meaning."
        />
      )}
      {isSearching ? <SearchResults /> : <Welcome />}
    </div>
  );
}
