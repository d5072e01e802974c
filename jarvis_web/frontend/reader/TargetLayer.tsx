import { useLayoutEffect, useMemo } from "preact/hooks";
import { useLatest } from "../lib/hooks";
import type { CommentedPlace } from "./marks/comments";
import type { DrawnPage, PageViewer } from "./pdf/PageViewer";
import type { Viewing } from "./pdf/PdfViewer";
import { type Box, enclosing, positioned, turned } from "./text/boxes";
import { findPassage } from "./text/matching";
import { PageText } from "./text/PageText";
import type { Target } from "./types";

interface TargetLayerProps {
  viewing: Viewing;
  page: DrawnPage;
  target: Target;
  /** Where to look instead, if the target's passage is a comment. */
  commented: CommentedPlace | undefined;
  /** Whether the target has yet to be scrolled to. */
  isNew: (target: Target) => boolean;
  onMiss: (target: Target) => void;
}

/** Marks the passage that the reader was sent to, and scrolls to it. */
export function TargetLayer(props: TargetLayerProps) {
  const { page, target, commented } = props;
  const passage = (commented ?? target).passage ?? "";
  const { viewer, rotation } = props.viewing;
  const latest = useLatest(props);
  const lines = useMemo(() => passageLines(viewer, page, passage), [viewer, page, passage]);

  useLayoutEffect(() => {
    // While it waits to be drawn again, a page's text has no place.
    if (!page.textLayer.offsetParent || !latest.current.isNew(target)) return;
    const figure = target.points
      ? figureBox(viewer, page, target.points)
      : (target.box ?? latest.current.commented?.box);
    const boxes = figure ? [figure, ...lines] : lines;
    if (boxes.length) viewer.reveal(page, figure ? enclosing(boxes) : openingOf(lines));
    else if (target.passage) latest.current.onMiss(target);
  }, [viewer, page, target, lines, latest]);

  return lines.map((line, index) => (
    <div key={index} class="reader-passage" style={positioned(turned(line, rotation))} />
  ));
}

function passageLines(viewer: PageViewer, page: DrawnPage, passage: string): Box[] {
  if (!passage) return [];
  const text = new PageText(page.textLayer);
  const lines = findPassage(text.letters, passage).flatMap((span) => text.lines(span));
  return lines.map((line) => viewer.boxOn(page, line));
}

/** The part of a passage before it goes on at the top of another column. */
function openingOf(lines: Box[]): Box {
  const top = lines[0]?.top ?? 0;
  return enclosing(lines.filter((line) => line.top >= top));
}

function figureBox(viewer: PageViewer, page: DrawnPage, [left = 0, top = 0, right = 0, bottom = 0]: number[]): Box {
  const { width, height } = viewer.sizeOf(page);
  return { left: left / width, top: top / height, width: (right - left) / width, height: (bottom - top) / height };
}
