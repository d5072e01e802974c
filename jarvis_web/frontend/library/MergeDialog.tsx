// Choosing which of several papers gives the merged document its record.
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { byline, joined } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { type ChangeRequest, follow } from "../lib/status";
import { DocumentBadges } from "../ui/Badge";
import { Dialog } from "../ui/Dialog";
import { Notice, Working } from "../ui/States";
import type { ListedDocument } from "./types";

const PRIVATE = "One of these is private. The merged paper will be too, and all stay private if you part them.";

/** What tells two papers of one title apart. */
export function PaperFacts({ paper }: { paper: ListedDocument }) {
  const place = [paper.venue, paper.volume, paper.page_range].filter(Boolean).join(" ");
  const file = paper.holds === "full text" && paper.shown_source.split("/").at(-1);
  return (
    <span class="soft">
      <DocumentBadges of={paper} /> {joined(byline(paper), place, paper.doi, paper.citation_key, file)}
    </span>
  );
}

interface MergeDialogProps {
  /** The first is offered as the one to keep. */
  docIds: string[];
  onMerged?: () => void;
  onClose: () => void;
}

export function MergeDialog({ docIds, onMerged, onClose }: MergeDialogProps) {
  const load = (signal: AbortSignal) =>
    Promise.all(docIds.map((docId) => api.get<ListedDocument>(`documents/${docId}/record`, {}, signal)));
  const { data: papers, error } = useLoad(load, [docIds]);
  const [kept, setKept] = useState(docIds[0]);
  const other = papers?.find(({ kind }) => kind !== "paper");
  const isMixed = new Set(papers?.map(({ visibility }) => visibility)).size > 1;

  async function merge() {
    follow(await api.post<ChangeRequest>("merges", { doc_ids: [kept, ...docIds] }));
    onMerged?.();
  }

  return (
    <Dialog
      title="Merge these papers?"
      wide
      action={papers && !other ? "Merge" : ""}
      onSubmit={merge}
      onClose={onClose}
    >
      <p>Choose the one whose record and citation key to keep. The others fill its gaps, and their keys still work.</p>
      {error && <Notice tone="bad" text={error} />}
      {!papers && !error && <Working />}
      <div class="stack library-choices" role="radiogroup" aria-label="The paper to keep">
        {papers?.map((paper) => (
          <label key={paper.doc_id}>
            <input type="radio" name="kept" checked={paper.doc_id === kept} onChange={() => setKept(paper.doc_id)} />
            <span class="stack grow">
              <span class="title">{paper.title}</span>
              <PaperFacts paper={paper} />
            </span>
          </label>
        ))}
      </div>
      {other && <Notice tone="bad" text={`“${other.title}” is a ${other.kind}. Only papers can be merged.`} />}
      {isMixed && <Notice tone="warn" text={PRIVATE} />}
      <p class="soft">No file is touched. You can part them again from the merged paper’s record.</p>
    </Dialog>
  );
}
