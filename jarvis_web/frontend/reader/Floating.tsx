import type { ComponentChildren, HTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../lib/format";
import { useLatest } from "../lib/hooks";
import type { Box } from "./text/boxes";

interface FloatingProps
  extends Pick<HTMLAttributes<HTMLElement>, "onPointerEnter" | "onPointerLeave" | "onPointerDown"> {
  label: string;
  class?: string;
  /** Where the thing that it belongs to is now, in the window's pixels. */
  anchor: () => Box | undefined;
  /** The scrolling element that holds that thing. */
  within: Element;
  /** Called for Escape, and for a click elsewhere. */
  onClose: (by: "key" | "click") => void;
  children: ComponentChildren;
}

const GAP = 6;
const MARGIN = 8;

/** A small card under a place on the page, or over it where there is no room. It follows that place. */
export function Floating({ label, class: extra, anchor, within, onClose, children, ...handlers }: FloatingProps) {
  const card = useRef<HTMLDivElement>(null);
  const latest = useLatest({ anchor, onClose });

  useLayoutEffect(() => {
    const element = card.current;
    if (!element) return;
    const ended = new AbortController();
    const options = { signal: ended.signal, capture: true };
    const follow = () => place(element, latest.current.anchor(), within.getBoundingClientRect());
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      latest.current.onClose("key");
    };
    const closeOnClick = (event: PointerEvent) =>
      event.composedPath().includes(element) || latest.current.onClose("click");
    element.showPopover();
    follow();
    const sizes = new ResizeObserver(follow);
    sizes.observe(element);
    sizes.observe(within);
    within.addEventListener("scroll", follow, options);
    addEventListener("keydown", closeOnEscape, options);
    addEventListener("pointerdown", closeOnClick, options);
    return () => {
      ended.abort();
      sizes.disconnect();
    };
  }, [within, latest]);

  useLayoutEffect(() => {
    if (card.current) place(card.current, anchor(), within.getBoundingClientRect());
  });

  return (
    <div
      ref={card}
      class={classes("reader-card", extra)}
      popover="manual"
      role="dialog"
      aria-label={label}
      {...handlers}
    >
      {children}
    </div>
  );
}

function place(card: HTMLElement, anchor: Box | undefined, frame: DOMRect): void {
  if (!anchor) return;
  const { offsetWidth: width, offsetHeight: height } = card;
  const below = anchor.top + anchor.height + GAP;
  const top = below + height + MARGIN <= frame.bottom ? below : anchor.top - GAP - height;
  const left = anchor.left + anchor.width / 2 - width / 2;
  const rightmost = frame.right - width - MARGIN;
  card.style.left = `${Math.max(Math.min(Math.max(left, frame.left + MARGIN), rightmost), MARGIN)}px`;
  card.style.top = `${Math.max(Math.min(top, frame.bottom - height - MARGIN), frame.top + MARGIN)}px`;
}
