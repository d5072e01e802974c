import { ChevronDown, ChevronUp, TextSelect, X } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../../ui/Button";
import { squash } from "../text/matching";
import { PageText } from "../text/PageText";
import type { Matches } from "./PageViewer";
import type { Viewing } from "./PdfViewer";

interface FindBarProps {
  viewing: Viewing;
  /** Rises each time that find is asked for, which brings the focus back here. */
  requests: number;
  onClose: () => void;
}

export function FindBar({ viewing: { viewer, matches }, requests, onClose }: FindBarProps) {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [requests]);

  function type(text: string) {
    setQuery(text);
    viewer.find(text, "first");
  }

  function close() {
    viewer.stopFinding();
    viewer.container.focus();
    onClose();
  }

  function select() {
    const found = currentMatch(viewer.container);
    close();
    // PDF.js takes its own highlights out of the text first.
    if (found) setTimeout(() => getSelection()?.addRange(new PageText(found.textLayer).range(found)));
    getSelection()?.removeAllRanges();
  }

  function press(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === input.current) {
      viewer.find(query, event.shiftKey ? "previous" : "next");
    } else return;
    event.preventDefault();
  }

  return (
    <search class="pdf-toolbar" aria-label="In the document" onKeyDown={press}>
      <input
        ref={input}
        class="grow"
        aria-label="Find"
        placeholder="Find in the document"
        value={query}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <span class="pdf-matches soft" role="status">
        {query.trim() && tally(matches)}
      </span>
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => viewer.find(query, "previous")} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => viewer.find(query, "next")} />
      <IconButton icon={TextSelect} label="Select this match" disabled={!matches.total} onClick={select} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  );
}

function tally({ current, total, isPending }: Matches): string {
  if (total) return `${current.toLocaleString()} of ${total.toLocaleString()}`;
  return isPending ? "Finding…" : "Not found";
}

/** Where PDF.js's current match is among its page's letters. */
function currentMatch(container: HTMLElement) {
  const pieces = [...container.querySelectorAll(".textLayer .highlight.selected")];
  const textLayer = pieces[0]?.closest(".textLayer");
  if (!pieces[0] || !textLayer) return null;
  const before = new Range();
  before.setStart(textLayer, 0);
  before.setEndBefore(pieces[0]);
  const start = squash(before.toString()).length;
  const length = squash(pieces.map((piece) => piece.textContent).join("")).length;
  return { textLayer, start, end: start + length };
}
