import { acceptChunk, rejectChunk, unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLatest } from "../lib/hooks";
import { DIFF_LIMITS } from "./editor/merging";
import { mountEditor, viewing } from "./editor/setup";

interface Props {
  name: string;
  label: string;
  /** What only this text has is struck through. */
  original: string;
  text: string;
  /** With this, each difference has buttons that choose a side, and it is told the text that results. */
  onChange?: (text: string) => void;
}

/** The differences between two texts, with the long stretches that they share folded away. */
export function Comparison({ name, label, original, text, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const latestOnChange = useLatest(onChange);

  useLayoutEffect(() => {
    if (!host.current) return;
    function sideButton(type: "accept" | "reject") {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "cm-button" });
      button.textContent = type === "accept" ? "Keep mine" : "Use theirs";
      // The package's own buttons answer only to the mouse.
      button.addEventListener("click", () => {
        (type === "accept" ? acceptChunk : rejectChunk)(view, view.posAtDOM(button));
        view.focus();
      });
      return button;
    }
    const canChoose = latestOnChange.current !== undefined;
    const extensions = [
      viewing(name, label),
      EditorView.editable.of(false),
      EditorView.updateListener.of(
        (update) => update.docChanged && latestOnChange.current?.(update.state.doc.toString()),
      ),
      unifiedMergeView({
        original,
        gutter: false,
        allowInlineDiffs: !canChoose,
        mergeControls: canChoose && sideButton,
        collapseUnchanged: { margin: 1, minSize: 3 },
        syntaxHighlightDeletions: false,
        diffConfig: DIFF_LIMITS,
      }),
    ];
    const view = mountEditor(host.current, EditorState.create({ doc: text, extensions }));
    return () => view.destroy();
  }, [name, label, original, text, latestOnChange]);

  return <div ref={host} class="drafts-comparison" />;
}
