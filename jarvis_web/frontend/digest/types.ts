// What the digest's route sends.

export type Rating = "up" | "down" | "none";

export interface Pick {
  id: string;
  title: string;
  url: string;
  server: string;
  venue: string | null;
  versions: { server: string; id: string; url: string }[];
  authors: string[];
  abstract: string | null;
  score: number | null;
  track: string | null;
  summary: string | null;
  matters: string | null;
  weak: boolean;
  followed: string[];
  searches: string[];
  cites: { doc_id: string; title: string }[];
  picked: boolean;
  closest: { title: string; quote: string | null; doc_id: string | null } | null;
  closest_label: string | null;
  rating: Rating;
  /** Its document, if the library holds it. */
  doc_id: string | null;
  adding: boolean;
}

export interface Overview {
  names: string[];
  has_sources: boolean;
  has_interests: boolean;
  enabled: boolean;
  /** Whether something is running that will write the weekly digest. */
  scheduled: boolean;
  running: boolean;
  /** Why the last digest that was asked for here failed. */
  failure: string | null;
}

export interface Digest extends Overview {
  name: string;
  private: boolean;
  judge: string | null;
  candidates: number;
  notices: string[];
  coverage: { text: string; failed: boolean }[];
  alerts: { id: string; kind: string; doc_id: string; title: string; message: string }[];
  sections: { name: string; picks: Pick[] }[];
}
