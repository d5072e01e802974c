import { joined, pageName } from "../../lib/format";
import { readerHref } from "../../lib/router";
import type { Passage } from "../types";

const passageHref = ({ doc_id, page, text }: Passage) => readerHref({ doc: doc_id, page, passage: text });

/** A paper's words, which open it at that place. */
export function PassageLink({ passage, note }: { passage: Passage; note?: string | false }) {
  return (
    <a class="drafts-passage" href={passageHref(passage)}>
      {passage.text && <span class="quote abridged">{passage.text}</span>}
      <span class="soft clip" title={passage.title}>
        {joined(pageName(passage).replace("page", "Page"), note, passage.title)}
      </span>
    </a>
  );
}
