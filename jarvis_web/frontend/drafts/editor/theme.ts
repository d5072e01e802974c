// The page's style sheet does not reach into the editor's shadow root, but its colour tokens do.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const VIOLET = "light-dark(#6b3fa0, #c9a9f0)";
const SELECTION = "light-dark(#cfe2f0, #34506a)";

const highlighting = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.atom, tags.link, tags.url, tags.string], color: "var(--accent)" },
  { tag: [tags.tagName, tags.keyword, tags.number, tags.special(tags.variableName)], color: VIOLET },
  { tag: tags.monospace, color: "var(--warn)" },
  { tag: [tags.meta, tags.processingInstruction, tags.bracket, tags.quote], color: "var(--soft)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
]);

const text = EditorView.theme({
  "&": { height: "100%", backgroundColor: "var(--card)", color: "var(--ink)", fontSize: "0.875rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.7" },
  ".cm-content": { padding: "0.9rem 0" },
  ".cm-line": { padding: "0 1.1rem 0 1.5rem" },
  ".cm-cursor, .cm-dropCursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-placeholder": { color: "var(--soft)" },
  ".cm-gutters": { backgroundColor: "var(--card)", border: "none", color: "var(--soft)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.4rem", padding: "0 0.15rem 0 0.5rem" },
  ".cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLineGutter": { color: "var(--accent)", fontWeight: "700" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: SELECTION,
  },
  ".cm-specialChar": { color: "var(--bad)" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--accent-wash)" },
  ".cm-searchMatch": { backgroundColor: "var(--mark)" },
  ".cm-searchMatch.cm-searchMatch-selected": { backgroundColor: "var(--mark)", outline: "2px solid var(--warn)" },
  ".cm-searchMatch span": { color: "var(--ink)" },
});

const panels = EditorView.theme({
  ".cm-panels": { zIndex: "2", backgroundColor: "var(--page)", color: "var(--ink)", fontFamily: "var(--sans)" },
  ".cm-panels.cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-panels.cm-panels-bottom": { borderTop: "1px solid var(--line)" },
  ".cm-panel.cm-search": { padding: "0.35rem 2rem 0.35rem 0.75rem" },
  ".cm-panel.cm-search label": { display: "inline-flex", alignItems: "center", fontSize: "0.8rem" },
  ".cm-panel.cm-search [name=close]": { top: "0.4rem", right: "0.6rem", color: "var(--soft)", fontSize: "1.2rem" },
  ".cm-textfield, .cm-button": {
    height: "1.7rem",
    boxSizing: "border-box",
    padding: "0 0.5rem",
    background: "var(--card)",
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius)",
    color: "var(--ink)",
    font: "0.82rem var(--sans)",
  },
  ".cm-button:active": { background: "var(--hover)" },
  "input, button": { accentColor: "var(--accent)" },
  "input:focus-visible, button:focus-visible": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-tooltip": {
    padding: "0.25rem",
    backgroundColor: "var(--card)",
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius-large)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    width: "20rem",
    maxHeight: "none",
    fontFamily: "var(--sans)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    padding: "0.25rem 0.5rem",
    borderRadius: "var(--radius)",
    lineHeight: "1.35",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    backgroundColor: "var(--accent-wash)",
    color: "var(--ink)",
  },
  ".cm-completionLabel": { fontWeight: "600" },
  ".cm-completionDetail": {
    display: "block",
    margin: "0",
    overflow: "hidden",
    color: "var(--soft)",
    fontSize: "0.8rem",
    fontStyle: "normal",
    textOverflow: "ellipsis",
  },
});

const annotations = EditorView.theme({
  ".cm-flagged": { textDecoration: "underline dotted var(--bad)", textUnderlineOffset: "0.25em" },
  ".cm-verdict": {
    width: "0.9rem",
    height: "0.9rem",
    margin: "-0.45rem 0 0 0.3rem",
    cursor: "pointer",
  },
  ".cm-verdict svg": { display: "block" },
  ".cm-verdict-supported": { color: "var(--good)" },
  ".cm-verdict-unsure": { color: "var(--soft)" },
  ".cm-verdict-flagged": { color: "var(--bad)" },
  "del.cm-proposed": { backgroundColor: "var(--bad-wash)", color: "var(--bad)" },
  "ins.cm-proposed": { backgroundColor: "var(--accent-wash)", color: "var(--accent)", textDecoration: "underline" },
});

const comparison = EditorView.theme({
  "&.cm-merge-b .cm-changedLine, &.cm-merge-b .cm-inlineChangedLine, .cm-deletedChunk": { backgroundColor: "unset" },
  "&.cm-merge-b .cm-changedText": { background: "var(--accent-wash)", color: "var(--accent)" },
  ".cm-deletedChunk": { padding: "0 1.1rem 0 1.5rem", color: "var(--soft)" },
  ".cm-deletedChunk .cm-deletedText, &.cm-merge-b .cm-deletedText": {
    background: "var(--bad-wash)",
    color: "var(--bad)",
    textDecoration: "line-through",
  },
  ".cm-deletedChunk .cm-chunkButtons": { position: "static", display: "flex", gap: "0.3rem", padding: "0.3rem 0" },
  ".cm-deletedChunk .cm-chunkButtons button": {
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius)",
    color: "var(--ink)",
  },
  "&.cm-editor .cm-collapsedLines": {
    padding: "0.1rem 1.5rem",
    background: "var(--panel)",
    color: "var(--soft)",
    font: "0.8rem / 1.7 var(--sans)",
  },
});

export const theme = [text, panels, annotations, comparison, syntaxHighlighting(highlighting)];
