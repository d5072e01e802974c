import { useMemo } from "preact/hooks";
import { counted } from "../lib/format";
import { useDebounced } from "../lib/hooks";
import { useStore } from "../lib/store";
import { Icon } from "../ui/Icon";
import { ICONS, lookOf, verdictAtCaret } from "./editor/verdicts";
import type { OpenFile } from "./files/OpenFile";

const NOT_WORDS =
  /\[[^[\]]*@[^[\]]*\]|\]\([^)]*\)|\\(?:cite\w*|ref|label|begin|end|usepackage|includegraphics)(?:\[[^\]]*\])*\{[^}]*\}|\\[a-zA-Z]+/g;
const WORD = /\p{Script=Han}|[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*(?:[.,]\d+)*/gu;

function wordsIn(text: string): number {
  const body = text.split("\\begin{document}").at(-1) ?? "";
  return body.replace(NOT_WORDS, " ").match(WORD)?.length ?? 0;
}

/** The verdict on the sentence at the caret, where the caret is, and how long the text is. */
export function StatusLine({ file, onVerdict }: { file: OpenFile; onVerdict: () => void }) {
  const state = useStore(file.editor);
  const doc = useDebounced(state.doc, 400);
  const words = useMemo(() => wordsIn(doc.toString()), [doc]);
  const row = verdictAtCaret(state)?.row;
  return (
    <div class="drafts-status">
      {row && (
        <button type="button" class={`drafts-${lookOf(row)}`} title={row.reason} onClick={onVerdict}>
          <Icon of={ICONS[lookOf(row)]} />
          <span class="clip">{row.reason}</span>
        </button>
      )}
      <span class="drafts-position">
        Line {state.doc.lineAt(state.selection.main.head).number}
        {file.format !== "other" && ` · ${counted(words, "word")}`}
      </span>
    </div>
  );
}
