// What the server says of documents.

export interface Pair {
  key: string;
  value: string;
}

/** A document as the list has it. */
export interface ListedDocument {
  doc_id: string;
  kind: string;
  title: string;
  /** Its path or address, or only the name of an upload. */
  shown_source: string;
  authors: string[];
  year: number | null;
  date: string | null;
  added: string | null;
  venue: string | null;
  page_count: number | null;
  volume: string | null;
  page_range: string | null;
  doi: string | null;
  citation_key: string | null;
  tags: string[];
  /** Those of its tags that were given here, and so can be removed here. */
  own_tags: string[];
  read_status: string | null;
  /** The id and title of each paper that was merged into it. */
  merged: Pair[];
  properties: Pair[];
  visibility: "public" | "private";
  retracted: boolean;
  holds: string;
  state: "keyword" | "complete" | "failed";
  waiting: string | null;
  error: string | null;
}

export interface DocumentPage {
  total: number;
  size: number;
  documents: ListedDocument[];
}

export interface DocumentRecord extends ListedDocument {
  typed_authors: string;
  typed_editors: string;
  abstract: string | null;
  summary: string | null;
  type: string | null;
  issue: string | null;
  arxiv_id: string | null;
  pmid: string | null;
  /** Where each field's value came from. That of an edited or cleared field is `user`. */
  origins: Pair[];
  private_because: string | null;
  warning: string | null;
  shown_files: string[];
  link: string;
  in_vault: boolean;
  has_pdf: boolean;
  entry_types: string[];
}

export interface FacetValue {
  value: string;
  count: number;
}

export function stateOf({ state, waiting }: ListedDocument): string {
  if (state === "keyword") return `Waiting for ${waiting ?? "a sync"}`;
  return state === "failed" ? "Failed" : "Complete";
}

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
