import { type Box, joinedIntoLines } from "./boxes";
import { type Span, squash } from "./matching";

interface Letter {
  node: Text;
  start: number;
  end: number;
}

/** The letters and digits within an element, each with its place. It holds until the element's text is changed. */
export class PageText {
  readonly letters: string;
  private readonly places: Letter[] = [];

  constructor(private readonly element: Element) {
    const pieces: string[] = [];
    for (const node of textNodes(element)) {
      let start = 0;
      for (const character of node.data) {
        const piece = squash(character);
        const place = { node, start, end: start + character.length };
        pieces.push(piece);
        // A ligature gives several letters, which share its place.
        for (let index = 0; index < piece.length; index += 1) this.places.push(place);
        start = place.end;
      }
    }
    this.letters = pieces.join("");
  }

  range(span: Span): Range {
    const range = new Range();
    const first = this.places[span.start];
    const last = this.places[span.end - 1];
    if (first && last) {
      range.setStart(first.node, first.start);
      range.setEnd(last.node, last.end);
    }
    return range;
  }

  /** The span's lines, in the window's pixels. */
  lines(span: Span): Box[] {
    return linesOf(this.range(span), this.element);
  }
}

/** The lines of the part of a range that lies within an element, in the window's pixels. */
export function linesOf(range: Range, element: Element): Box[] {
  const rectangles: Box[] = [];
  const common = range.commonAncestorContainer;
  const nodes = common instanceof Text ? [common] : textNodes(element);
  // A range's own rectangles would include those of whole elements, which in a text layer may cover the page.
  for (const node of nodes) {
    if (!range.intersectsNode(node) || !node.data.trim()) continue;
    const part = new Range();
    part.setStart(node, node === range.startContainer ? range.startOffset : 0);
    part.setEnd(node, node === range.endContainer ? range.endOffset : node.length);
    const { left, top, width, height } = part.getBoundingClientRect();
    if (width > 0 && height > 0) rectangles.push({ left, top, width, height });
  }
  return joinedIntoLines(rectangles);
}

function textNodes(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) nodes.push(node);
  return nodes;
}
