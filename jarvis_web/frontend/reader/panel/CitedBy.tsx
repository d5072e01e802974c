import { api } from "../../lib/api";
import { pageName } from "../../lib/format";
import { useLibraryLoad } from "../../lib/hooks";
import { readerHref } from "../../lib/router";
import type { Mention, Reading } from "../types";
import { DocumentLink, type Listed } from "./DocumentLink";
import { Nothing, WhenLoaded } from "./WhenLoaded";

interface CitingPaper extends Listed {
  mentions: (Mention & { page_label: string | null })[];
}

export function CitedBy({ reading }: { reading: Reading }) {
  const path = `reader/${reading.opening.doc_id}/cited-by`;
  const found = useLibraryLoad((signal) => api.get<{ papers: CitingPaper[] }>(path, {}, signal), []);
  return (
    <WhenLoaded of={found}>
      {({ papers }) => (
        <>
          {!papers.length && <Nothing text="No paper in the library cites it." />}
          <ul class="list">
            {papers.map((paper) => (
              <li key={paper.doc_id} class="reader-citing">
                <DocumentLink of={paper} />
                {paper.mentions.map((mention, index) => (
                  <a
                    key={index}
                    class="entry"
                    href={readerHref({ doc: paper.doc_id, page: mention.page, passage: mention.text })}
                  >
                    <span class="quote abridged">{mention.text}</span>
                    <span class="soft">{pageName(mention)}</span>
                  </a>
                ))}
              </li>
            ))}
          </ul>
        </>
      )}
    </WhenLoaded>
  );
}
