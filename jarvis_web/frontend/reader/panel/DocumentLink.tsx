import { byline } from "../../lib/format";
import { readerHref } from "../../lib/router";
import { DocumentBadges } from "../../ui/Badge";

export interface Listed {
  doc_id: string;
  title: string;
  authors: string[];
  year: number | null;
  visibility: string;
  retracted: boolean;
}

export function DocumentLink({ of }: { of: Listed }) {
  return (
    <a class="entry" href={readerHref({ doc: of.doc_id })}>
      <span class="reader-listed">
        {of.title} <DocumentBadges of={of} />
      </span>
      {byline(of) && <span class="soft">{byline(of)}</span>}
    </a>
  );
}
