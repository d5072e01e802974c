import { Clock, Info } from "lucide";
import { byline, counted, joined } from "../lib/format";
import { readerHref } from "../lib/router";
import { Badge, DocumentBadges } from "../ui/Badge";
import { IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { pdfDropTarget } from "./AttachDialog";
import { READ_STATUSES } from "./labels";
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
  isTicked: boolean;
  tick: (isTicked: boolean, isRange: boolean) => void;
  showRecord: (docId: string) => void;
  attach: (file: File) => void;
}

export function DocumentRow({ found, sort, isOpen, isStop, isTicked, tick, showRecord, attach }: DocumentRowProps) {
  const tabIndex = isStop ? 0 : -1;
  const status = found.read_status ?? "unread";
  const added = found.added && DAY.format(new Date(found.added));

  // A file that could not be read has nothing for the reader to show.
  function showWhyItFailed(event: MouseEvent) {
    event.preventDefault();
    showRecord(found.doc_id);
  }

  return (
    <div class="library-row" {...pdfDropTarget(found, attach)}>
      <label class="library-tick">
        <input
          type="checkbox"
          aria-label={`Select ${found.title}`}
          checked={isTicked}
          tabIndex={tabIndex}
          onClick={(event) => tick(event.currentTarget.checked, event.shiftKey)}
        />
      </label>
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
          {status !== "unread" && <Badge tone={status === "read" ? "good" : "neutral"}>{READ_STATUSES[status]}</Badge>}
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
    </div>
  );
}
