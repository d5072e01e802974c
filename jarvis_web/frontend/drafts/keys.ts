import { useLayoutEffect } from "preact/hooks";
import { useLatest } from "../lib/hooks";

/** How the Control key, or Command on a Mac, is written in a hint. */
export const MOD = /Mac/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** Runs an action for Control or Command with its key, before the editor or the browser can take that. */
export function useShortcuts(active: boolean, actions: Record<string, (() => unknown) | false>): void {
  const latest = useLatest(actions);
  useLayoutEffect(() => {
    if (!active) return;
    function press(event: KeyboardEvent) {
      const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
      const action = isShortcut && latest.current[event.key.toLowerCase()];
      if (!action || !(event.target instanceof Element) || event.target.closest("dialog")) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    }
    addEventListener("keydown", press, true);
    return () => removeEventListener("keydown", press, true);
  }, [active, latest]);
}
