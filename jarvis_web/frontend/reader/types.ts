// What the reader's routes answer, and what its parts share.
import type { Loaded } from "../lib/hooks";
import type { Imported } from "./marks/useImported";
import type { Marks } from "./marks/useMarks";
import type { Viewing } from "./pdf/PdfViewer";
import type { Box } from "./text/boxes";
import type { Quote } from "./text/matching";

export interface Heading {
  level: number;
  title: string;
  page: number;
}

export interface Opening {
  doc_id: string;
  kind: string;
  title: string;
  authors: string[];
  year: number | null;
  venue: string | null;
  visibility: string;
  retracted: boolean;
  holds: string;
  error: string | null;
  page_count: number | null;
  page_labels: string[];
  outline: Heading[];
  citation_key: string | null;
  read_status: string | null;
  pdf: { path: string; size: number; version: string } | null;
  why_no_pdf: string | null;
}

export interface Mention {
  page: number;
  text: string;
}

export interface Reference {
  position: number;
  /** The number by which it is cited, where the paper cites by number. */
  number: number | null;
  page: number;
  text: string;
  title: string | null;
  doi: string | null;
  arxiv_id: string | null;
  doc_id: string | null;
  mentions: Mention[];
}

/** An in-text citation. */
export interface Marker extends Quote {
  page: number;
  positions: number[];
}

export interface References {
  references: Reference[];
  markers: Marker[];
  unread: string | null;
}

/** A place in the open document to go to. Each new object is gone to afresh. */
export interface Target {
  page: number;
  /** Text to mark there. */
  passage?: string | null;
  /** Whether to quote the passage if it is not found on the page. */
  isHit?: boolean;
  /** A part of the page to scroll to. */
  box?: Box;
  /** A figure's left, top, right and bottom, in points. */
  points?: number[] | null;
  /** Where one of the PDF's own bookmarks leads. */
  destination?: string | unknown[] | null;
  anchor?: string | null;
  /** Where the reader had scrolled to, if that is not `page`. */
  resumeAt?: number;
}

export function printedPage(opening: Opening, page: number) {
  return { page, page_label: opening.page_labels[page - 1] };
}

/** The open document, as its pages and its side panel share it. */
export interface Reading {
  opening: Opening;
  marks: Marks;
  imported: Loaded<Imported[]>;
  references: Loaded<References>;
  /** Null until its PDF is shown, and for a document without one. */
  viewing: Viewing | null;
  goTo: (target: Target) => void;
}
