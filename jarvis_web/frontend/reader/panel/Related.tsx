import { api } from "../../lib/api";
import { counted } from "../../lib/format";
import { useLibraryLoad } from "../../lib/hooks";
import { Button } from "../../ui/Button";
import type { Reading } from "../types";
import { DocumentLink, type Listed } from "./DocumentLink";
import { useBacklinks } from "./useBacklinks";
import { Nothing, WhenLoaded } from "./WhenLoaded";

/** The notes that link to the document, and the notes and papers closest to it. */
export function Related({ reading: { opening } }: { reading: Reading }) {
  const backlinks = useBacklinks(opening.doc_id);
  const path = `reader/${opening.doc_id}/similar`;
  const similar = useLibraryLoad((signal) => api.get<Record<"notes" | "papers", Listed[]>>(path, {}, signal), []);
  const linking = backlinks.data;
  return (
    <>
      {linking && <Group heading={`Linked from ${counted(linking.total, "note")}`} documents={linking.items} />}
      {backlinks.hasMore && <Button onClick={backlinks.showMore}>Show more</Button>}
      <WhenLoaded of={similar}>
        {({ notes, papers }) => (
          <>
            <Group heading="Closest notes" documents={notes} />
            <Group heading="Closest papers" documents={papers} />
            {!notes.length && !papers.length && !linking?.total && <Nothing text="Nothing else is close to it." />}
          </>
        )}
      </WhenLoaded>
    </>
  );
}

function Group({ heading, documents }: { heading: string; documents: Listed[] }) {
  if (!documents.length) return null;
  return (
    <>
      <h4 class="caption">{heading}</h4>
      <ul class="list" aria-label={heading}>
        {documents.map((document) => (
          <li key={document.doc_id}>
            <DocumentLink of={document} />
          </li>
        ))}
      </ul>
    </>
  );
}
