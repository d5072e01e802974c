import type { PDFDocumentProxy } from "pdfjs-dist";
import type { EventBus, PDFLinkService, PDFPageView, PDFViewer } from "pdfjs-dist/legacy/web/pdf_viewer.mjs";
import { asShares, type Box, turned } from "../text/boxes";
import { ASSETS, type Pdfjs } from "./usePdf";

/** A page whose text has been laid out. It is a new object after each new layout. */
export interface DrawnPage {
  number: number;
  element: HTMLElement;
  textLayer: HTMLElement;
  /** An element of ours within the page, for what is drawn over it. */
  overlay: HTMLElement;
}

export interface Matches {
  current: number;
  total: number;
  isPending: boolean;
}

export interface ViewState {
  document: PDFDocumentProxy | null;
  page: number;
  scale: number;
  fitsWidth: boolean;
  rotation: number;
  drawn: DrawnPage[];
  matches: Matches;
  /** The page that the last jump left, until the reader goes back to it. */
  cameFrom: number | null;
}

/** A place in the file, in PDF points, as PDF.js reports it. */
interface Spot {
  pageNumber: number;
  left: number;
  top: number;
}

export const NO_VIEW: ViewState = {
  document: null,
  page: 1,
  scale: 1,
  fitsWidth: true,
  rotation: 0,
  drawn: [],
  matches: { current: 0, total: 0, isPending: false },
  cameFrom: null,
};

const FIT_WIDTH = "page-width";
const REDRAW_DELAY = 200;
const MARGIN = 16;

/** PDF.js's viewer in one element, with what it reports gathered into one state. */
export class PageViewer {
  private state = NO_VIEW;
  private readonly closed = new AbortController();
  private readonly events: EventBus;
  private readonly links: PDFLinkService;
  private readonly viewer: PDFViewer;
  private readonly jumps: Spot[] = [];
  private spot: Spot | null = null;

  constructor(
    private readonly pdfjs: Pdfjs,
    readonly container: HTMLDivElement,
    private readonly onChange: (state: ViewState) => void,
  ) {
    const eventBus = new pdfjs.EventBus();
    this.events = eventBus;
    this.links = new pdfjs.PDFLinkService({
      eventBus,
      externalLinkTarget: pdfjs.LinkTarget.BLANK,
      ignoreDestinationZoom: true,
    });
    // With no scripting manager, a PDF's scripts never run.
    const options = {
      container,
      eventBus,
      linkService: this.links,
      findController: new pdfjs.PDFFindController({ eventBus, linkService: this.links }),
      annotationMode: pdfjs.AnnotationMode.ENABLE,
      annotationEditorMode: pdfjs.AnnotationEditorType.DISABLE,
      imageResourcesPath: `${ASSETS}images/`,
      enableSelectionRendering: false,
      abortSignal: this.closed.signal,
    };
    this.viewer = new pdfjs.PDFViewer(options);
    this.links.setViewer(this.viewer);
    this.links.setHistory({ pushCurrentPosition: () => this.rememberSpot(), push() {}, pushPage() {} });
    // The address of a link within the PDF would otherwise be taken for one of the app's own places.
    this.links.getAnchorUrl = () => location.href;
    this.listen();
    const resizes = new ResizeObserver(() => this.state.fitsWidth && this.fitWidth());
    resizes.observe(container);
    this.closed.signal.addEventListener("abort", () => resizes.disconnect());
  }

  /** Shows a file at a page or, if one is shown already, at the same place and zoom as that. */
  async show(document: PDFDocumentProxy, firstPage: number) {
    const { spot, state } = this;
    const page = Math.min(Math.max(spot?.pageNumber ?? firstPage, 1), document.numPages);
    // Its size must be known before the zoom can fit it.
    const pdfPage = await document.getPage(page);
    if (this.closed.signal.aborted) return;
    const place = () => {
      if (page > 1) this.pageView(page).setPdfPage(pdfPage);
      this.viewer.currentScaleValue = state.fitsWidth ? FIT_WIDTH : String(state.scale);
      this.turnTo(page);
      if (spot) this.links.goToXY(page, spot.left, spot.top, { allowNegativeOffset: true });
      this.update({ document, page, rotation: 0, drawn: [] });
    };
    this.events.on("pagesinit", place, { once: true });
    this.links.setDocument(document);
    this.viewer.setDocument(document);
    await this.viewer.firstPagePromise;
  }

  close() {
    this.closed.abort();
    // PDF.js documents null as the way to empty a viewer, though its types leave it out.
    this.viewer.setDocument(null as unknown as PDFDocumentProxy);
    this.links.setDocument(null);
  }

  turnTo(page: number) {
    const wanted = Math.min(Math.max(page, 1), this.viewer.pagesCount);
    this.viewer.currentPageNumber = wanted;
    if (!this.state.fitsWidth) return;
    // This page may be wider than the last. A change of zoom can leave PDF.js on the page before it.
    this.fitWidth();
    this.viewer.currentPageNumber = wanted;
  }

  turnBy(pages: number) {
    this.turnTo(this.viewer.currentPageNumber + pages);
  }

  /** Turns to a page, in a way that `goBack` undoes. */
  jumpTo(page: number) {
    if (page === this.state.page) return;
    this.rememberSpot();
    this.turnTo(page);
  }

  follow(destination: string | unknown[]) {
    void this.links.goToDestination(destination);
  }

  goBack() {
    const spot = this.jumps.pop();
    if (spot) this.links.goToXY(spot.pageNumber, spot.left, spot.top, { allowNegativeOffset: true });
    this.update({ cameFrom: this.jumps.at(-1)?.pageNumber ?? null });
  }

  /** Scrolls a part of a page into view, without leaving that page. */
  reveal(page: DrawnPage, box: Box) {
    const shown = turned(box, this.state.rotation);
    const sheet = sheetOf(page);
    const frame = this.container.getBoundingClientRect();
    const top = sheet.top + shown.top * sheet.height - frame.top;
    const left = sheet.left + shown.left * sheet.width - frame.left;
    const spare = Math.max(frame.height - shown.height * sheet.height, 0);
    const toPageEnd = sheet.top + sheet.height + MARGIN - frame.bottom;
    const toPageStart = sheet.top - MARGIN - frame.top;
    this.container.scrollTop += Math.max(Math.min(top - MARGIN - spare / 3, toPageEnd), toPageStart);
    if (left < 0 || left + shown.width * sheet.width > frame.width) this.container.scrollLeft += left - MARGIN;
  }

  /** A rectangle of the window as a box on the page, as that is before the reader turns it. */
  boxOn(page: DrawnPage, rectangle: Box): Box {
    return turned(asShares(rectangle, sheetOf(page)), -this.state.rotation);
  }

  /** A page's width and height in points, before the reader turns it. */
  sizeOf(page: DrawnPage): { width: number; height: number } {
    return this.pageView(page.number).pdfPage.getViewport({ scale: 1 });
  }

  /** Whether the current page is wider than the room for it. */
  overflows(): boolean {
    return this.pageView(this.state.page).width > this.container.clientWidth;
  }

  fitWidth() {
    if (this.viewer.pagesCount && this.container.clientWidth) this.viewer.currentScaleValue = FIT_WIDTH;
  }

  zoomBy(steps: number) {
    this.viewer.updateScale({ steps, drawingDelay: REDRAW_DELAY });
  }

  zoomAround(scaleFactor: number, x: number, y: number) {
    const frame = this.container.getBoundingClientRect();
    // PDF.js subtracts the container's offset within its parent, and not within the window.
    const origin = [x - frame.left + this.container.offsetLeft, y - frame.top + this.container.offsetTop];
    this.viewer.updateScale({ scaleFactor, origin, drawingDelay: REDRAW_DELAY });
  }

  rotate() {
    this.viewer.pagesRotation = (this.state.rotation + 90) % 360;
  }

  find(query: string, step: "first" | "next" | "previous") {
    const type = step === "first" ? "" : "again";
    this.events.dispatch("find", { type, query, highlightAll: true, findPrevious: step === "previous" });
  }

  stopFinding() {
    this.events.dispatch("findbarclose", {});
  }

  private listen() {
    const on = <Event>(name: string, listener: (event: Event) => void) =>
      this.events.on(name, listener, { signal: this.closed.signal });
    on<{ pageNumber: number }>("pagechanging", ({ pageNumber }) => this.update({ page: pageNumber }));
    on<{ pagesRotation: number }>("rotationchanging", ({ pagesRotation }) => this.update({ rotation: pagesRotation }));
    on<{ scale: number; presetValue?: string }>("scalechanging", ({ scale, presetValue }) =>
      this.update({ scale, fitsWidth: presetValue === FIT_WIDTH }),
    );
    on<{ location: Spot }>("updateviewarea", ({ location }) => {
      this.spot = location;
    });
    on<{ pageNumber: number }>("textlayerrendered", ({ pageNumber }) => this.addDrawn(pageNumber));
    on<{ source: PDFPageView }>("annotationlayerrendered", ({ source }) => nameLinks(source.div));
    on<{ matchesCount: Matches }>("updatefindmatchescount", ({ matchesCount }) =>
      this.update({ matches: { ...this.state.matches, ...matchesCount } }),
    );
    on<{ matchesCount: Matches; state: number }>("updatefindcontrolstate", ({ matchesCount, state }) =>
      this.update({ matches: { ...matchesCount, isPending: state === this.pdfjs.FindState.PENDING } }),
    );
  }

  private addDrawn(number: number) {
    const view = this.pageView(number);
    const textLayer = view.textLayer?.div;
    if (!textLayer?.isConnected) return;
    const overlay = this.state.drawn.find((page) => page.number === number)?.overlay ?? document.createElement("div");
    overlay.className = "page-overlay";
    // PDF.js empties a page of foreign elements whenever it draws it again.
    if (!overlay.isConnected) view.div.append(overlay);
    const others = this.state.drawn.filter((page) => page.number !== number && page.textLayer.isConnected);
    this.update({ drawn: [...others, { number, element: view.div, textLayer, overlay }] });
  }

  private rememberSpot() {
    if (!this.spot) return;
    this.jumps.push(this.spot);
    this.update({ cameFrom: this.spot.pageNumber });
  }

  private pageView(page: number): PDFPageView {
    return this.viewer.getPageView(page - 1);
  }

  private update(changes: Partial<ViewState>) {
    this.state = { ...this.state, ...changes };
    this.onChange(this.state);
  }
}

/** The paper of a page, without its border, in the window's pixels. */
function sheetOf({ element }: DrawnPage): Box {
  const { left, top } = element.getBoundingClientRect();
  const { clientLeft, clientTop, clientWidth, clientHeight } = element;
  return { left: left + clientLeft, top: top + clientTop, width: clientWidth, height: clientHeight };
}

/** A PDF's links are empty rectangles, of which a screen reader could say nothing. */
function nameLinks(page: HTMLElement) {
  for (const link of page.querySelectorAll(".annotationLayer a:not([title])")) link.ariaLabel = "Link within the PDF";
}
