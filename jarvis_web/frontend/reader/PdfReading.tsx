import { X } from "lucide";
import { type ComponentChildren, createPortal } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { apiUrl } from "../lib/api";
import { currentPlace, updatePlace } from "../lib/router";
import { IconButton } from "../ui/Button";
import { Notice } from "../ui/States";
import { CitationLayer } from "./citations/CitationLayer";
import { rememberPage } from "./lastPages";
import { commentedPlace } from "./marks/comments";
import { MarkLayer } from "./marks/MarkLayer";
import { PdfSelection } from "./marks/PdfSelection";
import { ZoteroLayer } from "./marks/ZoteroLayer";
import { PdfViewer, type Viewing } from "./pdf/PdfViewer";
import { TargetLayer } from "./TargetLayer";
import { TextReading } from "./TextReading";
import type { Opening, Reading, Target } from "./types";

interface PdfReadingProps {
  reading: Reading;
  file: NonNullable<Opening["pdf"]>;
  target: Target;
  onChange: (viewing: Viewing) => void;
  reload: () => void;
}

/** A document's PDF, with the passage, the marks and the citations laid over its pages. */
export function PdfReading({ reading, file, target, onChange, reload }: PdfReadingProps) {
  const { opening, viewing } = reading;
  const [missed, setMissed] = useState<Target | null>(null);
  const [edited, setEdited] = useState<string | null>(null);
  const isFirstArrival = useArrivals(viewing, target);
  const commented = commentedPlace(reading, target);
  useRecordedPage(opening.doc_id, viewing?.page);

  return (
    <div class="reader-main">
      {missed === target && target.isHit && !commented && (
        <div class="reader-notices">
          <Notice>
            <div class="grow">
              <p class="soft">This passage could not be marked on the page:</p>
              <blockquote class="quote abridged">{target.passage}</blockquote>
            </div>
            <IconButton small icon={X} label="Dismiss" onClick={() => setMissed(null)} />
          </Notice>
        </div>
      )}
      <PdfViewer
        url={apiUrl(`reader/${opening.doc_id}/file`, { source: file.path, version: file.version })}
        label="Pages"
        size={file.size}
        pageCount={opening.page_count ?? 0}
        firstPage={target.resumeAt ?? target.page}
        labels={opening.page_labels}
        isMain
        onChange={onChange}
        onRetry={reload}
        failure={(reason, retry) =>
          opening.page_count ? <TextReading opening={opening} target={target} problem={reason} retry={retry} /> : null
        }
      />
      {viewing?.drawn.map((page) => (
        <PageLayers key={page.number} overlay={page.overlay}>
          <ZoteroLayer reading={reading} viewing={viewing} page={page} />
          <MarkLayer reading={reading} viewing={viewing} page={page} edited={edited} onEdit={setEdited} />
          {page.number === target.page && (
            <TargetLayer
              viewing={viewing}
              page={page}
              target={target}
              commented={commented}
              isNew={isFirstArrival}
              onMiss={setMissed}
            />
          )}
          <CitationLayer reading={reading} viewing={viewing} page={page} />
        </PageLayers>
      ))}
      {viewing && <PdfSelection reading={reading} viewing={viewing} onComment={setEdited} />}
    </div>
  );
}

function PageLayers({ overlay, children }: { overlay: HTMLElement; children: ComponentChildren }) {
  return createPortal(children, overlay);
}

/** Turns to each new target. Gives a test that passes once for each, so that a page drawn again does not scroll. */
function useArrivals(viewing: Viewing | null, target: Target): (target: Target) => boolean {
  const viewer = viewing?.viewer;
  const turnedTo = useRef<Target | null>(null);
  const arrivedAt = useRef<Target | null>(null);

  function turn() {
    if (turnedTo.current === target || !viewer) return;
    turnedTo.current = target;
    if (target.isHit) viewer.turnTo(target.resumeAt ?? target.page);
    else if (target.destination) viewer.follow(target.destination);
    else viewer.jumpTo(target.page);
  }

  useLayoutEffect(turn);
  return (candidate) => {
    // A page that is drawn already gets here before the effect above.
    turn();
    const isFirst = arrivedAt.current !== candidate && !candidate.resumeAt;
    arrivedAt.current = candidate;
    return isFirst;
  };
}

function useRecordedPage(docId: string, page: number | undefined): void {
  useEffect(() => {
    const place = currentPlace.value;
    if (page) rememberPage(docId, page);
    if (!page || place?.doc !== docId || page === (place.page ?? 1)) return;
    const passagePage = place.passage ? (place.passage_page ?? place.page ?? 1) : null;
    updatePlace({ page, passage_page: passagePage === page ? null : passagePage });
  }, [docId, page]);
}
