import { useMemo } from "preact/hooks";
import type { DrawnPage, PageViewer } from "../pdf/PageViewer";
import type { Viewing } from "../pdf/PdfViewer";
import { positioned, turned } from "../text/boxes";
import { findOnlyPassage } from "../text/matching";
import { PageText } from "../text/PageText";
import type { Reading } from "../types";
import type { Imported } from "./useImported";

/** Zotero keeps its highlights outside the PDF, so they are found on the page by their words. */
export function ZoteroLayer({ reading, viewing, page }: { reading: Reading; viewing: Viewing; page: DrawnPage }) {
  const { viewer, rotation } = viewing;
  const imported = reading.imported.data;
  const path = reading.opening.pdf?.path;
  const lines = useMemo(() => {
    const own = imported?.filter((item) => item.color && item.page === page.number && item.source === path);
    return own?.length ? linesOf(viewer, page, own) : [];
  }, [viewer, page, imported, path]);
  return lines.map(({ box, color }, index) => (
    <div key={index} class="reader-mark" style={{ ...positioned(turned(box, rotation)), "--color": color }} />
  ));
}

function linesOf(viewer: PageViewer, page: DrawnPage, highlights: Imported[]) {
  const text = new PageText(page.textLayer);
  return highlights.flatMap((highlight) => {
    const lines = findOnlyPassage(text.letters, highlight.text ?? "").flatMap((span) => text.lines(span));
    return lines.map((line) => ({ box: viewer.boxOn(page, line), color: highlight.color }));
  });
}
