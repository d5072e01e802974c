import { type ChangeSpec, EditorSelection } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import type { Format } from "../names";
import type { Sentence } from "./sentences";

const FIGURE = /!\[[^\]\n]*\]\([^\n]*?\)|\\begin\{figure\}.*?\\end\{figure\}/gs;

const FINAL_STOP = /[.!?。！？]*\s*$/;
const FINAL_CITATION = {
  markdown: /\[[^[\]]*@[^[\]]*\](?=[.!?]*$)/,
  latex: /\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\]){0,2}\{[^{}]*\}(?=[.!?]*$)/,
};

/** Cites a paper before the sentence's full stop, or in the citation that the sentence already ends with. */
export function insertCitation(view: EditorView, format: Format, sentence: Sentence, key: string) {
  const isLatex = format === "latex";
  const existing = FINAL_CITATION[isLatex ? "latex" : "markdown"].exec(sentence.text);
  let at = sentence.text.search(FINAL_STOP);
  let insert = isLatex ? `~\\cite{${key}}` : ` [@${key}]`;
  if (existing) {
    at = existing.index + existing[0].length - 1;
    insert = isLatex ? `,${key}` : `; @${key}`;
  }
  view.dispatch({ changes: { from: sentence.from + at, insert }, userEvent: "input.cite", scrollIntoView: true });
}

/** Places an image in a paragraph of its own at the caret, and selects its caption for typing over. */
export function insertImage(view: EditorView, format: Format, name: string, isLast: boolean) {
  const { state } = view;
  const caption = "Caption";
  const opening = format === "latex" ? latexFigure(name) : "![";
  const closing = format === "latex" ? "}\n\\end{figure}" : `](${/[ ()]/.test(name) ? `<${name}>` : name})`;
  const at = pastAnyFigure(state.doc.toString(), state.selection.main.to);
  const before = at === 0 ? "" : missingBreaks(/\n*$/, state.sliceDoc(Math.max(at - 2, 0), at));
  const after = at === state.doc.length ? "\n" : missingBreaks(/^\n*/, state.sliceDoc(at, at + 2));
  const start = at + before.length + opening.length;
  const end = start + caption.length;
  view.dispatch({
    changes: { from: at, insert: before + opening + caption + closing + after },
    selection: isLast ? { anchor: start, head: end } : { anchor: end + closing.length },
    userEvent: "input.image",
    scrollIntoView: true,
  });
  if (format === "latex") view.dispatch({ changes: graphicsPackage(view.state.doc.toString()) });
}

/** The caret is left in an image's caption, and the next image must not go inside that. */
function pastAnyFigure(text: string, caret: number): number {
  for (const figure of text.matchAll(FIGURE)) {
    const end = figure.index + figure[0].length;
    if (figure.index < caret && caret < end) return end;
  }
  return caret;
}

function missingBreaks(pattern: RegExp, text: string): string {
  return "\n".repeat(2 - (pattern.exec(text)?.[0].length ?? 0));
}

function latexFigure(name: string): string {
  return `\\begin{figure}[htbp]\n  \\centering\n  \\includegraphics[width=0.8\\linewidth]{${name}}\n  \\caption{`;
}

function graphicsPackage(text: string): ChangeSpec {
  const documentClass = /^\\documentclass(\[[^\]]*\])?\{[^}]*\}.*/m.exec(text);
  if (!documentClass || /^[^%\n]*\\usepackage.*\bgraphicx\b/m.test(text)) return [];
  return { from: documentClass.index + documentClass[0].length, insert: "\n\\usepackage{graphicx}" };
}

/** A command that puts marks around the selection, or takes them away if they are there. */
export function toggleAround(opening: string, closing: string): Command {
  return (view) => {
    const { state } = view;
    const toggled = state.changeByRange(({ from, to }) => {
      const start = from - opening.length;
      const end = to + closing.length;
      if (start >= 0 && state.sliceDoc(start, from) === opening && state.sliceDoc(to, end) === closing) {
        const changes = [
          { from: start, to: from },
          { from: to, to: end },
        ];
        return { changes, range: EditorSelection.range(start, to - opening.length) };
      }
      const changes = [
        { from, insert: opening },
        { from: to, insert: closing },
      ];
      return { changes, range: EditorSelection.range(from + opening.length, to + opening.length) };
    });
    view.dispatch(toggled, { userEvent: "input" });
    return true;
  };
}
