export type Kind = "retracted" | "concern" | "corrected" | "highlight changed" | "new version" | "published";

export interface Alert {
  id: string;
  kind: Kind;
  doc_id: string;
  title: string;
  at: string;
  message: string;
  visibility: string;
  link: string | null;
  /** The DOI or arXiv id of the new version or the published paper. */
  identifier: string | null;
  page: number | null;
  dismissed: boolean;
}

export interface AlertList {
  alerts: Alert[];
  /** Whether the services are asked. */
  enabled: boolean;
  /** Which papers have been checked, and when. */
  summary: string;
  problems: string[];
  running: boolean;
}
