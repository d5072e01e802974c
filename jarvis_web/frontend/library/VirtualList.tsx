// A list of rows of one height, of which only those in view exist.
import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface RowRange {
  first: number;
  last: number;
}

const ROW_REM = 3.75;
const SPARE_ROWS = 8;
const rowHeight = () => ROW_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

interface VirtualListProps {
  label: string;
  total: number;
  isBusy: boolean;
  /** The rows to draw. `onRange` says which are in or near view. */
  range: RowRange;
  onRange: (range: RowRange) => void;
  /** The list goes back to its top when this changes. */
  resetKey: string | undefined;
  /** Gives nothing for a row that has not been fetched yet. */
  row: (index: number, isStop: boolean) => ComponentChildren;
}

export function VirtualList({ label, total, isBusy, range, onRange, resetKey, row }: VirtualListProps) {
  const box = useRef<HTMLDivElement>(null);
  const [height] = useState(rowHeight);
  const [focused, setFocused] = useState<number>();
  const awaitingFocus = useRef<number>(undefined);

  function measure() {
    const element = box.current;
    if (!element?.clientHeight) return;
    const first = Math.max(Math.floor(element.scrollTop / height) - SPARE_ROWS, 0);
    const last = Math.ceil((element.scrollTop + element.clientHeight) / height) + SPARE_ROWS;
    if (first !== range.first || last !== range.last) onRange({ first, last });
  }

  useLayoutEffect(() => {
    box.current?.scrollTo(0, 0);
    setFocused(undefined);
  }, [resetKey]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `measure` changes only with the range
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [range, resetKey]);

  // The row that a key moved to may only now have been fetched.
  useLayoutEffect(() => {
    const link = box.current?.querySelector<HTMLElement>(`[data-index="${awaitingFocus.current}"] a`);
    if (!link) return;
    awaitingFocus.current = undefined;
    link.focus();
  });

  function moveByKey(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const now = awaitingFocus.current ?? focused ?? 0;
    const screenful = Math.floor((box.current?.clientHeight ?? 0) / height);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: screenful, PageUp: -screenful, Home: -total, End: total };
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    const next = Math.max(Math.min(now + steps[event.key as keyof typeof steps], total - 1), 0);
    awaitingFocus.current = next;
    scrollToRow(box.current, next * height, height);
    onRange({ ...range });
  }

  const drawn = indexesToDraw(range, total, focused);
  const stop = focused !== undefined && focused < total ? focused : drawn[range.first ? SPARE_ROWS : 0];
  return (
    <div ref={box} class="scroll library-list" aria-busy={isBusy} onScroll={measure}>
      <ul aria-label={label} style={{ height: `${total * height}px` }} onKeyDown={moveByKey}>
        {drawn.map((index) => (
          <li
            key={index}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={total}
            style={{ top: `${index * height}px`, height: `${height}px` }}
            onFocusIn={() => setFocused(index)}
          >
            {row(index, index === stop)}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The row with the focus is kept when it is scrolled away, so that the focus is not lost. */
function indexesToDraw({ first, last }: RowRange, total: number, focused: number | undefined): number[] {
  const indexes = Array.from({ length: Math.min(last + 1, total) - first }, (_, offset) => first + offset);
  if (focused === undefined || focused >= total || indexes.includes(focused)) return indexes;
  return focused < first ? [focused, ...indexes] : [...indexes, focused];
}

function scrollToRow(box: HTMLElement | null, top: number, height: number): void {
  if (box) box.scrollTop = Math.min(Math.max(box.scrollTop, top + height - box.clientHeight), top);
}
