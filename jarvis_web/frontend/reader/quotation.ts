import { api } from "../lib/api";
import { toast } from "../lib/toasts";
import type { Opening } from "./types";

export type QuotationForm = "plain" | "markdown";

interface Quotation {
  /** As it was selected, with its line breaks. */
  text: string;
  first_page?: number;
  last_page?: number;
}

/** Copies the words in quotation marks, with their author, year and printed page, or with the citation key. */
export async function copyQuotation(opening: Opening, quotation: Quotation, form: QuotationForm = "plain") {
  const body = { ...quotation, source: opening.pdf?.path };
  const reply = api.post<Record<QuotationForm, string>>(`reader/${opening.doc_id}/quotation`, body);
  // Safari allows a copy only in answer to a click, so the clipboard is promised the text before it arrives.
  const text = reply.then((forms) => new Blob([forms[form]], { type: "text/plain" }));
  await Promise.all([reply, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  toast(opening.retracted ? "Copied. Mind that this paper has been retracted." : "Copied, with its citation.");
}
