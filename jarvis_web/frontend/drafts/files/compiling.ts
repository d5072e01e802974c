// The latest PDF of each draft, which stays on show while any of the draft's files is edited.
import { api, messageOf } from "../../lib/api";
import { Store } from "../../lib/store";
import { filePath, formatOf } from "../names";
import type { Compiled, DraftListing } from "../types";
import type { OpenFile } from "./OpenFile";

export interface Compilation {
  /** The file that is compiled. */
  name: string;
  running: boolean;
  result?: Compiled;
  error?: string;
  /** When the PDF on show was made. After a failure, that is the one from before. */
  madeAt?: number;
}

export const compilations = new Store<Record<string, Compilation>>({});
let latest = 0;
const latestOf = new Map<string, number>();

/** The file to compile while this one is edited. A chapter or a bibliography makes no PDF by itself. */
export function mainFile(draft: DraftListing, file: OpenFile): string | undefined {
  const isWhole = file.format === "latex" && /^[^%\n]*\\documentclass/m.test(file.text);
  if (file.format === "markdown" || isWhole) return file.name;
  const others = draft.files.filter((name) => name !== file.name && formatOf(name) !== "other");
  const fitting = file.format === "latex" ? others.filter((name) => formatOf(name) === "latex") : others;
  const last = compilations.value[draft.id]?.name;
  const main = fitting.find((name) => name === last) ?? fitting.find((name) => /^main\./i.test(name)) ?? fitting[0];
  return main ?? (file.format === "latex" ? file.name : undefined);
}

/** Compiles the files as they are saved. */
export async function compile(draft: string, name: string): Promise<void> {
  const attempt = ++latest;
  latestOf.set(draft, attempt);
  function update(changes: Partial<Compilation>) {
    const before = compilations.value[draft];
    const now = { ...(before?.name === name && before), name, running: false, error: undefined, ...changes };
    if (latestOf.get(draft) === attempt) compilations.set({ ...compilations.value, [draft]: now });
  }
  update({ running: true });
  try {
    const result = await api.post<Compiled>(`${filePath(draft, name)}/pdf`);
    update({ result, ...(result.made && { madeAt: Date.now() }) });
  } catch (error) {
    update({ error: messageOf(error) });
  }
}
