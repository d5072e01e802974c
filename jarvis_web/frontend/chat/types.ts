// What the chat's routes send.
import type { Verdict } from "../ui/Badge";

export interface Citation {
  id: string;
  doc_id: string;
  title: string;
  source: string;
  page: number | null;
  page_label: string | null;
  text: string;
  verdict: Verdict;
  reason: string;
}

/** A change that the model has asked for. */
export interface Confirmation {
  request: { id: string };
  description: string;
  state: "asked" | "confirmed" | "declined";
}

export interface Turn {
  question: string;
  at: string;
  model: string;
  served: string | null;
  local: boolean;
  answer: string | null;
  html: string;
  markdown: string;
  error: string | null;
  citations: Citation[];
  notices: string[];
  activity: string[];
  confirmations: Confirmation[];
  /** The id and file of each draft that it made or proposed a change to. */
  drafts: { key: string; value: string }[];
}

/** Why the latest question has no answer. */
export interface FailedTurn {
  kind: "stopped" | "withheld" | "unreachable" | "failed";
  question: string;
  message: string;
  local_model: string | null;
  /** Whether the last turn already shows this failure. */
  kept: boolean;
  at: number;
}

export interface Usage {
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
  cost: number | null;
}

export interface Conversation {
  id: string;
  /** False if nothing is known by that id, as after it was deleted. */
  exists: boolean;
  title: string;
  private: boolean;
  model: string | null;
  usage: Record<string, Usage>;
  turns: Turn[];
  /** The question that is being answered. */
  question: string | null;
  setback: FailedTurn | null;
}

export interface PartialAnswer {
  html: string;
  activity: string[];
}

export interface Model {
  spec: string;
  local: boolean;
}

/** Sends a question, to the conversation's model unless another is named. */
export type Ask = (question: string, spec?: string) => Promise<void>;
