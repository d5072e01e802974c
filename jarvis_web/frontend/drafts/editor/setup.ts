import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  type KeyBinding,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { api } from "../../lib/api";
import { type Format, formatOf } from "../names";
import type { CitablePaper } from "../types";
import { keyCompletion } from "./completion";
import { toggleAround } from "./inserting";
import { language } from "./languages";
import { proposedChanges } from "./proposed";
import { theme } from "./theme";

const PHRASES = {
  next: "Next",
  previous: "Previous",
  all: "Select all",
  replace: "Replace",
  "replace all": "Replace all",
  "match case": "Match case",
  regexp: "Pattern",
  "by word": "Whole words",
  close: "Close find",
  Completions: "Citation keys",
};

const EMPHASIS: Record<Format, KeyBinding[]> = {
  markdown: [
    { key: "Mod-b", run: toggleAround("**", "**") },
    { key: "Mod-i", run: toggleAround("_", "_") },
  ],
  latex: [
    { key: "Mod-b", run: toggleAround("\\textbf{", "}") },
    { key: "Mod-i", run: toggleAround("\\emph{", "}") },
  ],
  other: [],
};

/** In a shadow root CodeMirror uses constructed style sheets. The content policy forbids the tag that it would add. */
export function mountEditor(host: HTMLElement, state?: EditorState): EditorView {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  return new EditorView({ root, parent: root, state });
}

/** What every view of a file's text has, whether or not it can be edited. */
export function viewing(name: string, label: string): Extension {
  return [
    theme,
    lineNumbers(),
    highlightSpecialChars(),
    language(formatOf(name)),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

export function editing(draft: string, name: string): Extension {
  const format = formatOf(name);
  const findPapers = (q: string) => api.get<CitablePaper[]>("keys", { q, draft }).catch(() => []);
  return [
    viewing(name, `Text of ${name}`),
    history(),
    drawSelection(),
    dropCursor(),
    highlightActiveLineGutter(),
    bracketMatching(),
    closeBrackets(),
    EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["(", "[", "{"], before: ")]}.,:;" } }]),
    search({ top: true, literal: true }),
    proposedChanges,
    format === "other" ? [] : keyCompletion(findPapers),
    EditorState.allowMultipleSelections.of(true),
    EditorState.phrases.of(PHRASES),
    EditorView.contentAttributes.of({ spellcheck: String(/\.(md|tex|txt)$/i.test(name)) }),
    keymap.of([...EMPHASIS[format], ...closeBracketsKeymap, ...searchKeymap, ...historyKeymap, ...defaultKeymap]),
  ];
}
