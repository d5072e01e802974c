import { Clock, Info } from "lucide";
import { byline, counted, joined } from "../lib/format";
import { readerHref } from "../lib/router";
import { Badge, DocumentBadges } from "../ui/Badge";
import { IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { type ListedDocument, sentence, stateOf } from "./types";

const SHOWN_PROPERTIES = ["category", "categories", "type", "status", "entity"];
const DAY = new Intl.DateTimeFormat([], { dateStyle: "medium" });

function factsOf(found: ListedDocument): string {
  if (found.error) return sentence(found.error);
  const properties = found.properties.filter(({ key }) => SHOWN_PROPERTIES.includes(key)).map(({ value }) => value);
  const pages = found.page_count && counted(found.page_count, "page");
  const tags = found.tags.map((tag) => `#${tag}`).join(" ");
  const facts = joined(byline({ authors: found.authors }), found.venue, ...new Set(properties), pages, tags);
  return facts || sentence(found.kind);
}

interface DocumentRowProps {
  found: ListedDocument;
  sort: string;
  isOpen: boolean;
  /** Only one row of the list is in the order of Tab. The arrow keys reach the others. */
  isStop: boolean;
  showRecord: (docId: string) => void;
}

export function DocumentRow({ found, sort, isOpen, isStop, showRecord }: DocumentRowProps) {
  const tabIndex = isStop ? 0 : -1;
  const added = found.added && DAY.format(new Date(found.added));

  // A file that could not be read has nothing for the reader to show.
  function showWhyItFailed(event: MouseEvent) {
    event.preventDefault();
    showRecord(found.doc_id);
  }

  return (
    <>
      <a
        href={readerHref({ doc: found.doc_id })}
        aria-current={isOpen || undefined}
        tabIndex={tabIndex}
        onClick={found.error ? showWhyItFailed : undefined}
      >
        <span class="title clip" title={found.title}>
          {found.title}
        </span>
        <span class="soft library-facts">
          <DocumentBadges of={found.error ? { visibility: found.visibility } : found} />
          {found.error && <Badge tone="bad">Failed</Badge>}
          <span class="clip">{factsOf(found)}</span>
          {found.state === "keyword" && (
            <span class="library-waiting" title={stateOf(found)}>
              <Icon of={Clock} label={stateOf(found)} />
            </span>
          )}
        </span>
        <span class="soft library-when">{sort === "added" ? added : found.year}</span>
      </a>
      <IconButton
        icon={Info}
        label={`Record of ${found.title}`}
        title="Show and edit the record"
        tabIndex={tabIndex}
        onClick={() => showRecord(found.doc_id)}
      />
    </>
  );
}
