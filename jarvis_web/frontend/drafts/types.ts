export interface DraftListing {
  id: string;
  title: string;
  keep: boolean;
  private: boolean;
  files: string[];
  images: string[];
  unsaved: string[];
  proposals: string[];
  problem?: string;
}

export interface FileContent {
  text: string;
  hash: string;
}

export interface UnsavedCopy {
  tab: string;
  text: string;
  based_on: FileContent;
  at: number;
}

export interface Change {
  number: number;
  start: number;
  removed: string;
  inserted: string;
  reason: string;
}

export interface Proposal {
  id: string;
  original: string;
  changes: Change[];
}

export interface FileState {
  stamp: string;
  content: FileContent | null;
  proposal: Proposal | null;
  unsaved: UnsavedCopy[];
}

export interface Passage {
  doc_id: string;
  title: string;
  page: number | null;
  page_label: string | null;
  text: string | null;
}

export interface CheckedSentence {
  start: number;
  end: number;
  sentence: string;
  verdict: "supported" | "differs" | "not found";
  reason: string;
  flags: { kind: string; message: string }[];
  evidence: (Passage & { key: string; holds: string })[];
}

export interface Suggestion extends Passage {
  citation_key: string | null;
  weak: boolean;
}

export interface CitablePaper {
  key: string;
  title: string;
  by: string;
  retracted: boolean;
}

export interface Problem {
  severity: "error" | "warning";
  file: string | null;
  line: number | null;
  message: string;
}

export interface Compiled {
  made: boolean;
  problems: Problem[];
  log: string;
}
