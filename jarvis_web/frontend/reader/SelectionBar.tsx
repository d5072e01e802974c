import { AtSign, Quote } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isTyping, useLatest } from "../lib/hooks";
import { IconButton } from "../ui/Button";
import { Floating } from "./Floating";
import { copyQuotation, type QuotationForm } from "./quotation";
import { linesOf } from "./text/PageText";
import type { Opening } from "./types";

interface SelectionBarProps {
  opening: Opening;
  /** The scrolling element whose text can be selected. */
  within: HTMLElement;
  /** The pages that the selection is on, in order. */
  pages: () => number[];
  /** Further shortcuts, by their letters. */
  keys?: Record<string, () => unknown>;
  children?: ComponentChildren;
}

/** The buttons that appear beside selected text. */
export function SelectionBar({ opening, within, pages, keys, children }: SelectionBarProps) {
  const range = useSelection(within);

  function quote(form: QuotationForm) {
    const selected = pages();
    const quotation = { text: String(getSelection()), first_page: selected[0], last_page: selected.at(-1) };
    return copyQuotation(opening, quotation, form);
  }

  const shortcuts = useLatest<Record<string, () => unknown>>({ ...keys, q: () => quote("plain") });
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const action = shortcuts.current[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping(event) || !selectionIn(within)) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [within, shortcuts]);

  if (!range) return null;
  return (
    <Floating
      label="Selected text"
      class="reader-selection"
      anchor={() => linesOf(range, within).at(-1)}
      within={within}
      onClose={(by) => by === "key" && getSelection()?.removeAllRanges()}
      // Pressing a button would otherwise end the selection.
      onPointerDown={(event) => event.preventDefault()}
    >
      {children}
      <IconButton small icon={Quote} label="Copy with citation" onClick={() => quote("plain")} />
      {opening.citation_key && (
        <IconButton small icon={AtSign} label="Copy with its key, for a draft" onClick={() => quote("markdown")} />
      )}
    </Floating>
  );
}

function selectionIn(element: Element): Range | null {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  const holder = range?.commonAncestorContainer;
  const isInCard = (holder instanceof Element ? holder : holder?.parentElement)?.closest(".reader-card");
  return range && holder && element.contains(holder) && !isInCard && range.toString().trim()
    ? range.cloneRange()
    : null;
}

/** The text selected within an element, once the pointer has let go. */
function useSelection(element: HTMLElement): Range | null {
  const [range, setRange] = useState<Range | null>(null);
  useEffect(() => {
    const ended = new AbortController();
    const { signal } = ended;
    let isDragging = false;
    const update = () => setRange(isDragging ? null : selectionIn(element));
    const drag = (event: PointerEvent) => {
      isDragging = event.type === "pointerdown" && !(event.target as Element).closest(".reader-card");
      update();
    };
    element.addEventListener("pointerdown", drag, { signal });
    document.addEventListener("pointerup", drag, { signal });
    document.addEventListener("pointercancel", drag, { signal });
    document.addEventListener("selectionchange", update, { signal });
    return () => ended.abort();
  }, [element]);
  return range;
}
