import type { PDFDocumentLoadingTask, PDFDocumentProxy, PDFWorker } from "pdfjs-dist";
import { useEffect, useState } from "preact/hooks";
import { authorization } from "../../lib/api";

export type Pdfjs = typeof import("./pdfjs");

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

export const DAMAGED = "The file is damaged, or is not a PDF. Replace it with a whole copy.";
/** A smaller file arrives whole sooner than its parts can be asked for. */
const READ_IN_PARTS_FROM = 64 * 2 ** 20;
const PART_BYTES = 2 ** 18;
const CLOSING_MILLISECONDS = 2000;
const WRONG_PASSWORD = 2;

/** Opens the PDF at a URL. Once it is open, the caller closes it, so that its pages can stay up while the next loads. */
export function usePdf(url: string, size: number, attempt: number): PdfState {
  const [state, setState] = useState<PdfState>({ status: "loading" });
  useEffect(() => {
    const abandoned = new AbortController();
    const report = (next: PdfState) => abandoned.signal.aborted || setState(next);
    open(url, size, abandoned.signal, report).catch((error) => report({ status: "failed", reason: explain(error) }));
    return () => abandoned.abort();
  }, [url, size, attempt]);
  return state;
}

async function open(url: string, size: number, abandoned: AbortSignal, report: (state: PdfState) => void) {
  const pdfjs = await import("./pdfjs");
  abandoned.throwIfAborted();
  // Each file has a worker of its own, so that one which never finishes drawing holds up no other.
  const worker = pdfjs.PDFWorker.create({ verbosity: pdfjs.VerbosityLevel.ERRORS });
  const task = pdfjs.getDocument({
    url,
    worker,
    httpHeaders: authorization(),
    rangeChunkSize: PART_BYTES,
    disableStream: size > READ_IN_PARTS_FROM,
    disableAutoFetch: size > READ_IN_PARTS_FROM,
    enableXfa: false,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
    cMapUrl: `${pdfjs.ASSETS}cmaps/`,
    iccUrl: `${pdfjs.ASSETS}iccs/`,
    standardFontDataUrl: `${pdfjs.ASSETS}standard_fonts/`,
    wasmUrl: `${pdfjs.ASSETS}wasm/`,
  });
  const close = () => void shutDown(task, worker);
  abandoned.addEventListener("abort", close);
  task.onPassword = (unlock: (password: string) => void, reason: number) =>
    report({ status: "locked", wasWrong: reason === WRONG_PASSWORD, unlock });
  const document = await task.promise;
  abandoned.removeEventListener("abort", close);
  report({ status: "open", pdf: { pdfjs, document, close } });
}

async function shutDown(task: PDFDocumentLoadingTask, worker: PDFWorker) {
  const givenUp = new Promise((resolve) => setTimeout(resolve, CLOSING_MILLISECONDS));
  await Promise.race([task.destroy().catch(() => undefined), givenUp]);
  worker.destroy();
}

function explain(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "InvalidPDFException") return DAMAGED;
  if (name === "ResponseException") return "The file has been moved or changed since it was listed. Try again.";
  return "The file could not be read. Check that Jarvis is still running and that the file is whole, and try again.";
}
