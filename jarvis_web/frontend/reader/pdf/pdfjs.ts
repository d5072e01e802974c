// PDF.js, which is loaded only when a PDF is first opened. Its legacy build also runs in browsers a few years old.

import * as core from "pdfjs-dist/legacy/build/pdf.mjs";

// The viewer's components take the core from a global, so it must be imported first.
import * as components from "pdfjs-dist/legacy/web/pdf_viewer.mjs";

export const { AnnotationEditorType, AnnotationMode, getDocument, PDFWorker, VerbosityLevel } = core;
export const { EventBus, FindState, LinkTarget, PDFFindController, PDFLinkService, PDFViewer } = components;
