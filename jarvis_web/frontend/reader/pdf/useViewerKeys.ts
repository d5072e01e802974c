import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { isTyping, useLatest } from "../../lib/hooks";
import type { PageViewer } from "./PageViewer";

interface KeyOptions {
  isMain: boolean;
  startFinding: () => void;
}

const LARGEST_WHEEL_STEP = 15;

/** The viewer's shortcuts, and zooming by a pinch or by Ctrl and the wheel. */
export function useViewerKeys(root: RefObject<HTMLElement | null>, viewer: PageViewer | undefined, given: KeyOptions) {
  const options = useLatest(given);
  useEffect(() => {
    const element = root.current;
    if (!viewer || !element) return;
    const ended = new AbortController();
    const { signal } = ended;
    addEventListener("keydown", (event) => press(event, element, viewer, options.current), { signal });
    viewer.container.addEventListener("wheel", (event) => zoom(event, viewer), { signal, passive: false });
    return () => ended.abort();
  }, [root, viewer, options]);
}

function press(event: KeyboardEvent, root: HTMLElement, viewer: PageViewer, options: KeyOptions): void {
  const focus = document.activeElement;
  const isWithin = root.contains(focus) || (focus !== document.body && Boolean(focus?.contains(root)));
  const isLent = options.isMain && !focus?.closest(".pdf-viewer, dialog");
  if (event.defaultPrevented || event.altKey || !(isWithin || isLent)) return;
  const action = actionOf(event, root, viewer, options, isWithin);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionOf(event: KeyboardEvent, root: HTMLElement, viewer: PageViewer, options: KeyOptions, isWithin: boolean) {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "f") return options.startFinding;
  if (isTyping(event)) return undefined;
  const zooming: Record<string, () => void> = {
    "+": () => viewer.zoomBy(1),
    "=": () => viewer.zoomBy(1),
    "-": () => viewer.zoomBy(-1),
    "0": () => viewer.fitWidth(),
  };
  if (isCommand) return isWithin ? zooming[event.key] : undefined;
  // The arrows are also needed to scroll a wide page, and to move a selection.
  const areArrowsFree = !event.shiftKey && !viewer.overflows();
  if (areArrowsFree && event.key === "ArrowLeft") return () => viewer.turnBy(-1);
  if (areArrowsFree && event.key === "ArrowRight") return () => viewer.turnBy(1);
  const letters: Record<string, () => void> = {
    p: () => viewer.turnBy(-1),
    n: () => viewer.turnBy(1),
    r: () => viewer.rotate(),
    b: () => viewer.goBack(),
    f: options.startFinding,
    g: () => root.querySelector<HTMLElement>(".pdf-page-field input")?.focus(),
  };
  return isWithin ? (zooming[event.key] ?? letters[event.key]) : undefined;
}

function zoom(event: WheelEvent, viewer: PageViewer): void {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  const step = Math.max(Math.min(event.deltaY, LARGEST_WHEEL_STEP), -LARGEST_WHEEL_STEP);
  if (step) viewer.zoomAround(Math.exp(-step / 100), event.clientX, event.clientY);
}
