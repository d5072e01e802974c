import type { PDFDocumentLoadingTask, PDFDocumentProxy } from "pdfjs-dist";
import { useEffect, useState } from "preact/hooks";
import { ApiError, authorization } from "../../lib/api";

export type Pdfjs = typeof import("./pdfjs");

export interface PdfSource {
  /** When it changes, the new file is shown at the same place and zoom. */
  url: string;
  /** The file's length in bytes. A large file is read only as far as it is looked at. */
  size?: number;
  pageCount?: number;
}

export interface OpenPdf {
  pdfjs: Pdfjs;
  document: PDFDocumentProxy;
  close(): void;
}

export type PdfState =
  | { status: "loading" }
  | { status: "open"; pdf: OpenPdf }
  | { status: "locked"; wasWrong: boolean; unlock(password: string): void }
  | { status: "failed"; reason: string };

export const ASSETS = "/bundle/pdfjs/";
export const DAMAGED = "The file is damaged, or is not a PDF. Replace it with a whole copy.";
/** A smaller file arrives whole sooner than its parts can be asked for. */
const READ_IN_PARTS_FROM = 128 * 2 ** 20;
/** PDF.js otherwise measures every page at the start, which in a book holds up the one that is wanted. */
const MEASURED_AS_SEEN_FROM = 250;
const PART_BYTES = 2 ** 18;
const CLOSING_MILLISECONDS = 2000;
const WRONG_PASSWORD = 2;
const SETTINGS = {
  enableXfa: false,
  cMapUrl: `${ASSETS}cmaps/`,
  iccUrl: `${ASSETS}iccs/`,
  standardFontDataUrl: `${ASSETS}standard_fonts/`,
  wasmUrl: `${ASSETS}wasm/`,
};

/** Opens the PDF at a URL. Once it is open, the caller closes it, so that its pages can stay up while the next loads. */
export function usePdf({ url, size = 0, pageCount = 0 }: PdfSource, attempt: number): PdfState {
  const [state, setState] = useState<PdfState>({ status: "loading" });
  useEffect(() => {
    const abandoned = new AbortController();
    const report = (next: PdfState) => abandoned.signal.aborted || setState(next);
    open({ url, size, pageCount }, abandoned.signal, report).catch((error) =>
      report({ status: "failed", reason: explain(error) }),
    );
    return () => abandoned.abort();
  }, [url, size, pageCount, attempt]);
  return state;
}

async function open(file: Required<PdfSource>, abandoned: AbortSignal, report: (state: PdfState) => void) {
  // Each file has a worker of its own, so that one which never finishes drawing holds up no other.
  const thread = new Worker(`${ASSETS}pdf.worker.js`, { type: "module" });
  const crashed = new Promise<never>((_, reject) => thread.addEventListener("error", reject));
  let task: PDFDocumentLoadingTask | undefined;
  const close = () => void shutDown(task, thread);
  abandoned.addEventListener("abort", close);
  const [pdfjs, source] = await Promise.race([Promise.all([import("./pdfjs"), sourceOf(file, abandoned)]), crashed]);
  abandoned.throwIfAborted();
  const verbosity = pdfjs.VerbosityLevel.ERRORS;
  const worker = pdfjs.PDFWorker.create({ port: thread, verbosity });
  task = pdfjs.getDocument({ ...source, ...SETTINGS, worker, verbosity });
  task.onPassword = (unlock: (password: string) => void, reason: number) =>
    report({ status: "locked", wasWrong: reason === WRONG_PASSWORD, unlock });
  const document = await Promise.race([task.promise, crashed]);
  abandoned.removeEventListener("abort", close);
  report({ status: "open", pdf: { pdfjs, document, close } });
}

/** The file's bytes or, for a very large file, how PDF.js is to ask for the parts that it needs. */
async function sourceOf({ url, size, pageCount }: Required<PdfSource>, signal: AbortSignal) {
  const headers = authorization();
  if (size > READ_IN_PARTS_FROM) {
    return { url, httpHeaders: headers, rangeChunkSize: PART_BYTES, disableStream: true, disableAutoFetch: true };
  }
  const reply = await fetch(url, { headers, signal });
  if (!reply.ok) throw new ApiError((await reply.json()).error, reply.status);
  return { data: await reply.arrayBuffer(), disableAutoFetch: pageCount > MEASURED_AS_SEEN_FROM };
}

async function shutDown(task: PDFDocumentLoadingTask | undefined, thread: Worker) {
  const givenUp = new Promise((resolve) => setTimeout(resolve, CLOSING_MILLISECONDS));
  await Promise.race([task?.destroy().catch(() => undefined), givenUp]);
  thread.terminate();
}

function explain(error: unknown): string {
  if (error instanceof ApiError) return error.message;
  const name = error instanceof Error ? error.name : "";
  if (name === "InvalidPDFException") return DAMAGED;
  if (name === "ResponseException") return "The file has been moved or changed since it was listed. Try again.";
  return "The file could not be read. Check that Jarvis is still running and that the file is whole, and try again.";
}
