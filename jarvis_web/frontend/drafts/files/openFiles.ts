// The files that are open in this tab. Each keeps its caret and its undo history while another is shown.
import { EditorView } from "@codemirror/view";
import { Store } from "../../lib/store";
import { OpenFile } from "./OpenFile";

export const openFiles = new Store<OpenFile[]>([]);

export function findFile(draft: string, name: string): OpenFile | undefined {
  return openFiles.value.find((file) => file.draft === draft && file.name === name);
}

export function openFile(draft: string, name: string): OpenFile {
  const file = findFile(draft, name) ?? new OpenFile(draft, name);
  if (!openFiles.value.includes(file)) openFiles.set([...openFiles.value, file]);
  return file;
}

export function closeFiles(isClosing: (file: OpenFile) => boolean): void {
  for (const file of openFiles.value.filter(isClosing)) file.close();
  openFiles.set(openFiles.value.filter((file) => !isClosing(file)));
}

/** Saves a draft's open files. Resolves to the first that has a conflict, if any has. */
export async function saveDraft(draft: string): Promise<OpenFile | undefined> {
  for (const file of openFiles.value) {
    if (file.draft === draft && file.status.value.unsaved && !(await file.save())) return file;
  }
  return undefined;
}

export function showRange(file: OpenFile, anchor: number, head = anchor): void {
  file.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}

export async function showLine(file: OpenFile, number: number): Promise<void> {
  await file.refresh();
  const { doc } = file.view.state;
  const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
  showRange(file, line.from);
  file.view.focus();
}

addEventListener("pagehide", () => {
  for (const file of openFiles.value) file.recovery.leave();
});

addEventListener("beforeunload", (event) => {
  const atRisk = openFiles.value.filter((file) => file.status.value.unsaved && file.recovery.isBehind);
  for (const file of atRisk) file.recovery.leave();
  if (atRisk.some((file) => file.recovery.failing.value)) event.preventDefault();
});
