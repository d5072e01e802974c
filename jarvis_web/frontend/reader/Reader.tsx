import "./reader.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../lib/api";
import { useLibraryLoad } from "../lib/hooks";
import { currentPlace, type Place, readerJumps } from "../lib/router";
import { ErrorState, Notice, Working } from "../ui/States";
import { lastPage } from "./lastPages";
import { useImported } from "./marks/useImported";
import { useMarks } from "./marks/useMarks";
import { PdfReading } from "./PdfReading";
import { SidePanel } from "./panel/SidePanel";
import type { Viewing } from "./pdf/PdfViewer";
import { ReaderHeader } from "./ReaderHeader";
import { TextReading } from "./TextReading";
import type { Opening, References, Target } from "./types";

const RETRACTED = "This paper has been retracted. Read the publisher’s notice before you rely on it.";

export function Reader({ place }: { place: Place }) {
  return <DocumentReader key={place.doc} place={place} />;
}

function DocumentReader({ place }: { place: Place }) {
  const path = `reader/${encodeURIComponent(place.doc)}`;
  const { source } = place;
  const { data, error, reload } = useLibraryLoad((signal) => api.get<Opening>(path, { source }, signal), [source]);
  return (
    <>
      <ReaderHeader opening={data} />
      {data?.retracted && (
        <div class="reader-notices">
          <Notice tone="bad" text={RETRACTED} />
        </div>
      )}
      {data && error && (
        <div class="reader-notices">
          <Notice tone="warn" text={error} />
        </div>
      )}
      {data && <OpenDocument opening={data} panel={place.panel} reload={reload} />}
      {!data && error && <ErrorState title="It cannot be opened" error={error} retry={reload} />}
      {!data && !error && <Working text="Opening…" />}
    </>
  );
}

function targetOf(place: Place | null): Target {
  const page = place?.page ?? (place && !place.passage ? lastPage(place.doc) : 1);
  const passagePage = place?.passage_page ?? page;
  const resumeAt = passagePage === page ? undefined : page;
  return { page: passagePage, passage: place?.passage, anchor: place?.anchor, isHit: true, resumeAt };
}

function OpenDocument({ opening, panel, reload }: { opening: Opening; panel?: string | null; reload: () => void }) {
  const [target, setTarget] = useState(() => targetOf(currentPlace.value));
  const [viewing, setViewing] = useState<Viewing | null>(null);
  useLayoutEffect(() => {
    return readerJumps.subscribe(() => {
      if (currentPlace.value?.doc === opening.doc_id) setTarget(targetOf(currentPlace.value));
    });
  }, [opening.doc_id]);
  const marks = useMarks(opening);
  const imported = useImported(opening.doc_id);
  const path = `reader/${opening.doc_id}/references`;
  const references = useLibraryLoad((signal) => api.get<References>(path, {}, signal), []);
  const reading = { opening, marks, imported, references, viewing: opening.pdf ? viewing : null, goTo: setTarget };

  return (
    <div class="reader-body">
      {opening.pdf ? (
        <PdfReading reading={reading} file={opening.pdf} target={target} onChange={setViewing} reload={reload} />
      ) : (
        <TextReading opening={opening} target={target} problem={opening.why_no_pdf} retry={reload} />
      )}
      <SidePanel reading={reading} current={panel} />
    </div>
  );
}
