import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../lib/format";
import { isTyping, useStored } from "../lib/hooks";
import { closeReader, type Place } from "../lib/router";
import { Boundary, lazy } from "./lazy";

const Reader = lazy<{ place: Place }>(async () => (await import("../reader/Reader")).Reader);

// The reader's share of the width, in per cent. At FULL it covers the view.
const NARROWEST = 30;
const USUAL = 55;
const WIDEST = 75;
const FULL = 100;
const STEP = 5;

function allowed(share: number): number {
  if (share > WIDEST + 2 * STEP) return FULL;
  return Math.round(Math.min(Math.max(share, NARROWEST), WIDEST));
}

function Divider({ share, onChange }: { share: number; onChange: (share: number) => void }) {
  function drag(event: TargetedPointerEvent<HTMLElement>) {
    const panes = event.currentTarget.closest(".panes")?.getBoundingClientRect();
    if (!panes || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    onChange(allowed((100 * (panes.right - event.clientX)) / panes.width));
  }

  function press(event: TargetedKeyboardEvent<HTMLElement>) {
    const shares: Record<string, number> = {
      ArrowLeft: share >= WIDEST ? FULL : share + STEP,
      ArrowRight: share === FULL ? WIDEST : share - STEP,
      Home: FULL,
      End: NARROWEST,
      Enter: share === FULL ? USUAL : FULL,
    };
    const wanted = shares[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    onChange(allowed(wanted));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a rule cannot be moved
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      aria-label="Width of the reader"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={FULL}
      aria-valuenow={share}
      title="Drag to resize. Double-click for the full width."
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onDblClick={() => onChange(share === FULL ? USUAL : FULL)}
      onKeyDown={press}
    />
  );
}

function closeOnEscape(event: KeyboardEvent): void {
  if (event.key !== "Escape" || event.defaultPrevented || isTyping(event)) return;
  if (!document.querySelector("dialog[open], :popover-open")) closeReader();
}

export function useReaderShare(): [number, (share: number) => void] {
  const [share, setShare] = useStored("reader-width", USUAL);
  return [allowed(Number(share) || USUAL), setShare];
}

export const isFull = (share: number) => share === FULL;

interface ReaderPaneProps {
  place: Place;
  /** Null where the window is too narrow for two panes. */
  share: number | null;
  onResize: (share: number) => void;
}

export function ReaderPane({ place, share, onResize }: ReaderPaneProps) {
  const pane = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement);
  const covers = share === null || isFull(share);

  useLayoutEffect(() => {
    addEventListener("keydown", closeOnEscape);
    return () => {
      removeEventListener("keydown", closeOnEscape);
      const from = opener.current;
      // The view is inert until this change has been drawn.
      if (from instanceof HTMLElement && pane.current?.contains(document.activeElement)) {
        queueMicrotask(() => from.focus());
      }
    };
  }, []);

  useLayoutEffect(() => {
    if (pane.current?.contains(document.activeElement)) return;
    if (document.activeElement !== document.body) opener.current = document.activeElement;
    if (covers) pane.current?.focus();
  }, [place.doc, place.passage, covers]);

  return (
    <aside
      ref={pane}
      class={classes("reader-pane", covers && "covers")}
      style={covers ? undefined : { width: `${share}%` }}
      aria-label="Document"
      tabIndex={-1}
    >
      {share !== null && <Divider share={share} onChange={onResize} />}
      <Boundary>
        <Reader place={place} />
      </Boundary>
    </aside>
  );
}
