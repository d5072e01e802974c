import "pdfjs-dist/legacy/web/pdf_viewer.css";
import "./pdf.css";
import { Undo2 } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLatest } from "../../lib/hooks";
import { Button } from "../../ui/Button";
import { ErrorState, Working } from "../../ui/States";
import { FindBar } from "./FindBar";
import { NO_VIEW, PageViewer, type ViewState } from "./PageViewer";
import { PasswordForm } from "./PasswordForm";
import { Toolbar } from "./Toolbar";
import { DAMAGED, type OpenPdf, type PdfSource, usePdf } from "./usePdf";
import { useViewerKeys } from "./useViewerKeys";

/** An open PDF, for whoever draws on it or moves it. */
export interface Viewing extends ViewState {
  viewer: PageViewer;
}

interface PdfViewerProps extends PdfSource {
  label: string;
  firstPage?: number;
  /** What is printed on each page as its number. Without these, the PDF's own labels are shown. */
  labels?: string[];
  /** Whether find and the arrow keys come here while the focus is elsewhere. */
  isMain?: boolean;
  actions?: ComponentChildren;
  onChange?: (viewing: Viewing) => void;
  /** What to show instead of the usual message if the file cannot be opened. */
  failure?: (reason: string, retry: () => void) => ComponentChildren;
  onRetry?: () => void;
}

export function PdfViewer(props: PdfViewerProps) {
  const root = useRef<HTMLDivElement>(null);
  const [attempt, setAttempt] = useState(0);
  const [findRequests, setFindRequests] = useState(0);
  const state = usePdf(props, attempt);
  const { container, viewing, isBroken } = useViewing(state.status === "open" ? state.pdf : null, props);
  const startFinding = () => setFindRequests((count) => count + 1);
  useViewerKeys(root, viewing?.viewer, { isMain: props.isMain ?? false, startFinding });
  const reason = state.status === "failed" ? state.reason : isBroken && DAMAGED;
  const isShown = viewing !== null && !reason && state.status !== "locked";
  const labels = useLabels(viewing, props.labels);

  function retry() {
    setAttempt(attempt + 1);
    props.onRetry?.();
  }

  return (
    <div class="pdf-viewer" ref={root}>
      {isShown && <Toolbar viewing={viewing} labels={labels} onFind={startFinding} actions={props.actions} />}
      {isShown && findRequests > 0 && (
        <FindBar viewing={viewing} requests={findRequests} onClose={() => setFindRequests(0)} />
      )}
      <div class="pdf-frame">
        {/* biome-ignore lint/a11y/useSemanticElements: PDF.js requires a div */}
        <div class="pdf-pages" ref={container} role="region" aria-label={props.label} tabIndex={isShown ? 0 : -1}>
          <div class="pdfViewer" />
        </div>
        {isShown && viewing.cameFrom !== null && (
          <Button class="pdf-back" small icon={Undo2} onClick={() => goBack(viewing.viewer)}>
            Back to page {labels[viewing.cameFrom - 1] || viewing.cameFrom}
          </Button>
        )}
        {!isShown && (
          <div class="pdf-cover">
            {state.status === "locked" && <PasswordForm wasWrong={state.wasWrong} onSubmit={state.unlock} />}
            {reason &&
              (props.failure?.(reason, retry) ?? (
                <ErrorState title="The PDF cannot be shown" error={reason} retry={retry} />
              ))}
            {!reason && state.status !== "locked" && <Working text="Opening…" />}
          </div>
        )}
      </div>
    </div>
  );
}

function goBack(viewer: PageViewer): void {
  viewer.goBack();
  viewer.container.focus();
}

/** Keeps one viewer for as long as the component lives, and hands it each file that is opened. */
function useViewing(pdf: OpenPdf | null, props: PdfViewerProps) {
  const container = useRef<HTMLDivElement>(null);
  const viewer = useRef<PageViewer | null>(null);
  const shown = useRef<OpenPdf | null>(null);
  const latest = useLatest(props);
  const [view, setView] = useState(NO_VIEW);
  const [broken, setBroken] = useState<OpenPdf | null>(null);

  useLayoutEffect(() => {
    if (!pdf || !container.current) return;
    const previous = shown.current;
    shown.current = pdf;
    viewer.current ??= new PageViewer(pdf.pdfjs, container.current, (next) => {
      setView(next);
      if (next.document && viewer.current) latest.current.onChange?.({ ...next, viewer: viewer.current });
    });
    viewer.current
      .show(pdf.document, latest.current.firstPage ?? 1)
      .catch(() => setBroken(pdf))
      .finally(() => previous?.close());
  }, [pdf, latest]);

  useLayoutEffect(
    () => () => {
      viewer.current?.close();
      shown.current?.close();
    },
    [],
  );

  const viewing = view.document && viewer.current ? { ...view, viewer: viewer.current } : null;
  return { container, viewing, isBroken: pdf !== null && broken === pdf };
}

function useLabels(viewing: Viewing | null, given: string[] = []): string[] {
  const document = viewing?.document;
  const [own, setOwn] = useState<string[]>([]);
  useEffect(() => {
    document?.getPageLabels().then(
      (labels) => setOwn(labels ?? []),
      () => setOwn([]),
    );
  }, [document]);
  return given.length === document?.numPages ? given : own;
}
