import "./search.css";
import { byline, joined, pageName } from "../lib/format";
import { href, type Place, readerHref, usePlace, useRoute } from "../lib/router";
import { DocumentBadges } from "../ui/Badge";
import { Html } from "../ui/Html";

export interface Hit {
  doc_id: string;
  title: string;
  source: string;
  kind: string;
  visibility: string;
  page: number | null;
  page_label: string | null;
  section: string | null;
  text: string;
  authors: string[];
  year: number | null;
  holds: string;
  retracted: boolean;
  weak: boolean;
  /** HTML, with the query's words marked. */
  snippet: string;
  /** The text to mark in the document, where that is less than all of `text`. */
  passage?: string;
}

function placeOf(hit: Hit): Place {
  return { doc: hit.doc_id, page: hit.page, passage: hit.passage || hit.text, source: hit.source };
}

interface HitEntryProps {
  hit: Hit;
  /** Whether the row above is of the same document, whose title and authors are then not repeated. */
  continues?: boolean;
}

/** A row of a `.list`, which opens its passage in the reader. */
export function HitEntry({ hit, continues }: HitEntryProps) {
  // The link holds the view's URL, so it is drawn again when that changes.
  useRoute();
  const open = usePlace();
  const place = placeOf(hit);
  const isOpen = open?.doc === place.doc && open.passage === place.passage;
  const heading = hit.section?.split(" > ").at(-1);
  const section = !heading?.includes(hit.title) && heading;
  const kind = hit.kind !== "paper" && hit.kind !== heading?.toLowerCase() && hit.kind;
  const where = joined(!continues && byline(hit), pageName(hit), section, kind);
  return (
    <li class={continues ? "search-continues" : undefined}>
      <a
        class="entry search-hit"
        href={hit.kind === "conversation" ? href("chat", [hit.doc_id]) : readerHref(place)}
        aria-current={isOpen ? "true" : undefined}
      >
        <span class={continues ? "unseen" : "title"}>
          {hit.title} <DocumentBadges of={hit} />
        </span>
        {where && <span class="soft clip">{where}</span>}
        <Html class="search-snippet" html={hit.snippet} />
      </a>
    </li>
  );
}
