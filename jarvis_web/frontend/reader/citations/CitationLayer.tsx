import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Store, useStore } from "../../lib/store";
import { Floating } from "../Floating";
import type { DrawnPage, PageViewer } from "../pdf/PageViewer";
import type { Viewing } from "../pdf/PdfViewer";
import { type Box, positioned, turned } from "../text/boxes";
import { findQuote } from "../text/matching";
import { PageText } from "../text/PageText";
import type { Marker, Reading } from "../types";
import { ReferenceEntry } from "./ReferenceEntry";

/** An in-text citation that was found on its page. */
interface Citation {
  start: number;
  marker: Marker;
  lines: Box[];
}

const OPENING_MILLISECONDS = 150;
const CLOSING_MILLISECONDS = 250;
/** The button of the one citation whose references are shown. */
const openCitation = new Store<Element | null>(null);

interface CitationLayerProps {
  reading: Reading;
  viewing: Viewing;
  page: DrawnPage;
}

export function CitationLayer({ reading, viewing, page }: CitationLayerProps) {
  const markers = reading.references.data?.markers;
  const { viewer } = viewing;
  const citations = useMemo(() => citationsOn(viewer, page, markers ?? []), [viewer, page, markers]);
  return citations.map((citation) => (
    <CitationButton key={citation.start} reading={reading} viewing={viewing} citation={citation} />
  ));
}

function citationsOn(viewer: PageViewer, page: DrawnPage, markers: Marker[]): Citation[] {
  const own = markers.filter((marker) => marker.page === page.number);
  if (!own.length) return [];
  const text = new PageText(page.textLayer);
  const byStart = new Map<number, Citation>();
  for (const marker of own) {
    const span = findQuote(text.letters, marker);
    const lines = span ? text.lines(span).map((line) => viewer.boxOn(page, line)) : [];
    if (span && lines.length) byStart.set(span.start, { start: span.start, marker, lines });
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

/** A card opens while it is pointed at or its citation has the focus. Once clicked, it stays until it is dismissed. */
function useCard() {
  const button = useRef<HTMLButtonElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const [isPinned, setPinned] = useState(false);
  const isOpen = useStore(openCitation) === button.current && button.current !== null;
  useEffect(() => () => clearTimeout(timer.current), []);

  function open(pinned: boolean) {
    clearTimeout(timer.current);
    setPinned(pinned || (isOpen && isPinned));
    openCitation.set(button.current);
  }

  function close() {
    clearTimeout(timer.current);
    if (openCitation.value === button.current) openCitation.set(null);
  }

  function later(action: () => void, milliseconds: number) {
    clearTimeout(timer.current);
    timer.current = setTimeout(action, milliseconds);
  }

  const pointing = {
    onPointerEnter: () => later(() => open(false), OPENING_MILLISECONDS),
    onPointerLeave: () => later(() => (isOpen && isPinned) || close(), CLOSING_MILLISECONDS),
  };
  return { button, isOpen, open, close, pointing };
}

function CitationButton({ reading, viewing, citation }: Omit<CitationLayerProps, "page"> & { citation: Citation }) {
  const { button, isOpen, open, close, pointing } = useCard();
  const [first, ...rest] = citation.lines.map((line) => positioned(turned(line, viewing.rotation)));
  const { text, positions } = citation.marker;
  const cited = isOpen
    ? reading.references.data?.references.filter(({ position }) => positions.includes(position))
    : [];

  function closeOnLeaving(event: FocusEvent & { currentTarget: HTMLElement }) {
    if (event.relatedTarget instanceof Node && !event.currentTarget.contains(event.relatedTarget)) close();
  }

  function dismiss(by: "key" | "click") {
    if (by === "key" && button.current?.parentElement?.contains(document.activeElement)) button.current.focus();
    close();
  }

  return (
    <div class="reader-citation" onFocusOut={closeOnLeaving}>
      <button
        ref={button}
        type="button"
        class="reader-citation-words"
        style={first}
        aria-label={`Citation ${text}`}
        aria-expanded={isOpen}
        onFocus={() => open(false)}
        onClick={() => open(true)}
        {...pointing}
      />
      {rest.map((style, index) => (
        <div key={index} class="reader-citation-words" style={style} onPointerUp={() => open(true)} {...pointing} />
      ))}
      {isOpen && (
        <Floating
          label="Cited here"
          class="reader-cited"
          anchor={() => button.current?.getBoundingClientRect()}
          within={viewing.viewer.container}
          onClose={dismiss}
          onPointerDown={() => open(true)}
          {...pointing}
        >
          <ul class="list">
            {cited?.map((reference) => (
              <ReferenceEntry key={reference.position} reading={reading} reference={reference} onLeave={close} />
            ))}
          </ul>
        </Floating>
      )}
    </div>
  );
}
