/** Moves the focus among `items` for an arrow key, Home or End. Returns the item that got it. */
export function moveFocus(event: KeyboardEvent, items: HTMLElement[], axis: "row" | "column"): HTMLElement | undefined {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const [back, forward] = axis === "row" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const now = items.findIndex((item) => item.contains(document.activeElement));
  const positions = { [back]: Math.max(now, 0) - 1, [forward]: (now + 1) % items.length, Home: 0, End: -1 };
  const position = positions[event.key];
  if (position === undefined) return undefined;
  event.preventDefault();
  const next = items.at(position);
  next?.focus();
  return next;
}
