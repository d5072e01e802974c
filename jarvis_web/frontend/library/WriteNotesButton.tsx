import { NotebookPen } from "lucide";
import { api } from "../lib/api";
import { href } from "../lib/router";
import { type ChangeRequest, follow } from "../lib/status";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";

interface NotesState {
  folder: string | null;
  /** Why a note was left as it is, by its paper's id. */
  problems: Record<string, string>;
}

function openSettings() {
  location.hash = href("settings", ["digest"]);
}

/** Asks for the literature note of each of these papers. */
export function WriteNotesButton({ docIds }: { docIds: string[] }) {
  async function write() {
    const { folder, problems } = await api.get<NotesState>("literature-notes");
    if (!folder) {
      toast("Choose a folder for literature notes first.", { action: { label: "Open Settings", run: openSettings } });
      return;
    }
    follow(await api.post<ChangeRequest>("literature-notes", { doc_ids: docIds }));
    const problem = docIds.map((docId) => problems[docId]).find(Boolean);
    if (problem) toast(problem, { tone: "bad" });
  }

  return (
    <Button icon={NotebookPen} onClick={write}>
      {docIds.length === 1 ? "Write note" : "Write notes"}
    </Button>
  );
}
