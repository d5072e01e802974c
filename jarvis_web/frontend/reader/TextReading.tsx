import "../library/note.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../lib/api";
import { classes, pageName } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { readerHref, updatePlace } from "../lib/router";
import { Button } from "../ui/Button";
import { Html } from "../ui/Html";
import { ErrorState, Notice, Working } from "../ui/States";
import { SelectionBar } from "./SelectionBar";
import { findPassage } from "./text/matching";
import { PageText } from "./text/PageText";
import type { Opening, Target } from "./types";

/** A run of a PDF's pages, or the whole of a document that has none. */
interface Text {
  first: number;
  last: number;
  pages: { page: number | null; page_label?: string | null; html: string }[];
}

interface TextReadingProps {
  opening: Opening;
  target: Target;
  /** Why its PDF is not shown. */
  problem: string | null;
  retry: () => void;
}

const HOLDINGS: Record<string, string> = {
  "abstract only": "The library has only this paper’s abstract. Add its PDF to read and search the rest.",
  "metadata only": "The library has only this paper’s record. Add its PDF to read and search it.",
};

/** The text that the library holds: a note, a web page, an abstract, or what was read from a PDF that is now gone. */
export function TextReading({ opening, target, problem, retry }: TextReadingProps) {
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const [turned, setTurned] = useState<{ from: Target; page: number } | null>(null);
  const page = turned?.from === target ? turned.page : (target.resumeAt ?? target.page);
  const { data, error, loading, reload } = useLibraryLoad(
    (signal) => loadText(opening, page, target.passage ?? "", signal),
    [page, target.passage],
  );
  const markup = data?.pages.map(({ html }) => html).join("");

  useLayoutEffect(() => {
    if (frame && markup) giveLinksAddresses(frame);
  }, [frame, markup]);
  // Each place is scrolled to once, so that an edit to the note shows where the reader is.
  const arrived = useRef<{ target: Target; page: number } | null>(null);
  useLayoutEffect(() => {
    if (!frame || loading || (arrived.current?.target === target && arrived.current.page === page)) return;
    arrived.current = { target, page };
    scrollToTarget(frame, target, page);
  }, [frame, loading, target, page]);

  function turnTo(next: number) {
    setTurned({ from: target, page: next });
    updatePlace({ page: next, passage: null, passage_page: null });
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="reader-text" ref={setFrame} aria-label="Text" tabIndex={0}>
      <div class="reader-sheet stack">
        <TextNotices opening={opening} problem={problem} retry={retry} />
        {!data && (error ? <ErrorState error={error} retry={reload} /> : <Working />)}
        {data && data.first > 1 && <Button onClick={() => turnTo(data.first - 1)}>Earlier pages</Button>}
        {data?.pages.map((part) => (
          <div key={part.page} class="stack" data-page={part.page ?? undefined}>
            {part.page && <p class="reader-page-name caption">{pageName(part)}</p>}
            <Html class={classes("prose", opening.kind !== "paper" && "note")} html={part.html} />
          </div>
        ))}
        {markup === "" && !HOLDINGS[opening.holds] && <p class="soft">The library holds no text of it.</p>}
        {data && data.last < (opening.page_count ?? 0) && (
          <Button onClick={() => turnTo(data.last + 1)}>Later pages</Button>
        )}
      </div>
      {frame && opening.kind === "paper" && (
        <SelectionBar opening={opening} within={frame} pages={() => selectedPages(frame)} />
      )}
    </section>
  );
}

function TextNotices({ opening, problem, retry }: Omit<TextReadingProps, "target">) {
  const fallback = opening.page_count ? " This is the text that was read from it." : "";
  return (
    <>
      {problem && (
        <Notice tone="warn" text={problem + fallback}>
          <Button small onClick={retry}>
            Try again
          </Button>
        </Notice>
      )}
      {!problem && opening.error && <Notice tone="warn" text={`It could not be read: ${opening.error}`} />}
      {!problem && HOLDINGS[opening.holds] && <Notice text={HOLDINGS[opening.holds]} />}
    </>
  );
}

async function loadText({ doc_id, page_count }: Opening, page: number, passage: string, signal: AbortSignal) {
  if (page_count) return api.get<Text>(`reader/${doc_id}/text`, { page }, signal);
  const { html } = await api.post<{ html: string }>(`documents/${doc_id}/view`, { passage }, signal);
  const whole: Text = { first: 0, last: 0, pages: [{ page: null, html }] };
  return whole;
}

function giveLinksAddresses(frame: HTMLElement): void {
  for (const link of frame.querySelectorAll<HTMLAnchorElement>("a[data-doc]")) {
    const { doc = "", anchor, page } = link.dataset;
    link.setAttribute("href", readerHref({ doc, anchor, page: Number(page) || null }));
    link.removeAttribute("target");
  }
}

function scrollToTarget(frame: HTMLElement, { passage, anchor, page: passagePage }: Target, page: number): void {
  const sheet = frame.querySelector(`div[data-page="${page}"]`);
  if (sheet) markBlocks(frame, sheet, page === passagePage ? (passage ?? "") : "");
  const place = anchor ? frame.querySelector(`[data-place="${CSS.escape(anchor)}"]`) : null;
  const found = place ?? frame.querySelector(".marked") ?? (page > 1 ? sheet : null);
  if (found) found.scrollIntoView({ block: "start" });
  else frame.scrollTop = 0;
}

/** The server marks a note's passage. A page's is marked here, as on the PDF. */
function markBlocks(frame: HTMLElement, sheet: Element, passage: string): void {
  for (const block of frame.querySelectorAll(".marked")) block.classList.remove("marked");
  const text = new PageText(sheet);
  const ranges = findPassage(text.letters, passage).map((span) => text.range(span));
  for (const block of sheet.querySelectorAll(".prose > *")) {
    if (ranges.some((range) => range.intersectsNode(block))) block.classList.add("marked");
  }
}

function selectedPages(frame: HTMLElement): number[] {
  const sheets = [...frame.querySelectorAll<HTMLElement>("div[data-page]")];
  return sheets.filter((sheet) => getSelection()?.containsNode(sheet, true)).map((sheet) => Number(sheet.dataset.page));
}
