import { useState } from "preact/hooks";
import { ApiError, api } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { Dialog } from "../ui/Dialog";
import { Checkbox, Field, Select } from "../ui/Field";
import { Notice, Working } from "../ui/States";
import { deleteFile, renameFile } from "./files/actions";
import type { OpenFile } from "./files/OpenFile";
import { closeFiles, openFile, showRange } from "./files/openFiles";
import { isImage } from "./names";
import type { DraftListing } from "./types";

export type Asked =
  | { for: "new draft" }
  | { for: "prune" }
  | { for: "new file" | "rename draft" | "delete draft"; draft: DraftListing }
  | { for: "rename file" | "delete file"; draft: DraftListing; name: string }
  | { for: "close file"; file: OpenFile; close: () => void };

interface Props {
  reload: () => void;
  onClose: () => void;
}

const PLACEHOLDER = "Write here.";
const LATEX_SPECIALS: Record<string, string> = { "\\": "\\textbackslash{}", "~": "\\~{}", "^": "\\^{}" };

function firstText(format: string, title: string): string {
  if (format === "md") return `# ${title}\n\n`;
  const escaped = title.replace(/[\\{}$&#%_~^]/g, (special) => LATEX_SPECIALS[special] ?? `\\${special}`);
  const preamble = `\\documentclass{article}\n\\usepackage{graphicx}\n\n\\title{${escaped}}\n\\author{}\n`;
  const body = `\\maketitle\n\n${PLACEHOLDER}\n\n\\bibliographystyle{plain}\n\\bibliography{references}\n`;
  return `${preamble}\n\\begin{document}\n${body}\\end{document}\n`;
}

export function DraftDialog({ asked, ...props }: Props & { asked: Asked }) {
  switch (asked.for) {
    case "new draft":
      return <NewDraft {...props} />;
    case "prune":
      return <Prune {...props} />;
    case "new file":
      return <NewFile draft={asked.draft} {...props} />;
    case "rename draft":
      return <RenameDraft draft={asked.draft} {...props} />;
    case "delete draft":
      return <DeleteDraft draft={asked.draft} {...props} />;
    case "rename file":
      return <RenameFile draft={asked.draft} name={asked.name} {...props} />;
    case "delete file":
      return <DeleteFile draft={asked.draft} name={asked.name} {...props} />;
    case "close file":
      return <CloseFile file={asked.file} close={asked.close} {...props} />;
  }
}

function NewDraft({ onClose }: Props) {
  const { go } = useRoute();
  const [format, setFormat] = useState("md");
  async function create(form: FormData) {
    const title = String(form.get("title")).trim();
    const name = `main.${format}`;
    const text = firstText(format, title);
    const { id } = await api.post<{ id: string }>("drafts", { title, name, text });
    const file = openFile(id, name);
    await file.refresh();
    const end = format === "md" ? text.length : text.lastIndexOf(PLACEHOLDER) + PLACEHOLDER.length;
    showRange(file, format === "md" ? end : end - PLACEHOLDER.length, end);
    go([id, name]);
  }
  return (
    <Dialog title="New draft" action="Create" onSubmit={create} onClose={onClose}>
      <Field label="Title">
        <input name="title" required autocomplete="off" />
      </Field>
      <Field label="Format">
        <Select value={format} options={{ md: "Markdown", tex: "LaTeX" }} onChange={setFormat} />
      </Field>
    </Dialog>
  );
}

function NewFile({ draft, onClose }: Props & { draft: DraftListing }) {
  const { go } = useRoute();
  async function create(form: FormData) {
    const name = String(form.get("name")).trim().normalize();
    await api.post("drafts", { draft: draft.id, name });
    go([draft.id, name]);
  }
  return (
    <Dialog title="New file" action="Create" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="It ends in .md, .tex, .bib, .txt or .csv.">
        <input name="name" required autocomplete="off" />
      </Field>
    </Dialog>
  );
}

function RenameDraft({ draft, reload, onClose }: Props & { draft: DraftListing }) {
  const rename = (form: FormData) => api.patch(`drafts/${draft.id}`, { title: form.get("title") }).then(reload);
  return (
    <Dialog title="Rename the draft" action="Rename" onSubmit={rename} onClose={onClose}>
      <Field label="Title">
        <input name="title" required autocomplete="off" defaultValue={draft.title} />
      </Field>
    </Dialog>
  );
}

function DeleteDraft({ draft, reload, onClose }: Props & { draft: DraftListing }) {
  const { parts, go } = useRoute();
  async function remove() {
    await api.delete(`drafts/${draft.id}`);
    if (parts[0] === draft.id) go([], {}, { replace: true });
    closeFiles((file) => file.draft === draft.id);
    reload();
  }
  return (
    <Dialog title="Delete this draft?" action="Delete" danger onSubmit={remove} onClose={onClose}>
      <p>“{draft.title}”, its files and their history will be gone for good.</p>
    </Dialog>
  );
}

function RenameFile({ draft, name, reload, onClose }: Props & { draft: DraftListing; name: string }) {
  const { parts, params, go } = useRoute();
  async function rename(form: FormData) {
    const renamed = await renameFile(draft.id, name, String(form.get("name")));
    if (parts[1] === name) go([draft.id, renamed], { pane: params.get("pane") }, { replace: true });
    reload();
  }
  const hint = "Where the draft's text names this file, change the name there too.";
  return (
    <Dialog title={`Rename ${name}`} action="Rename" onSubmit={rename} onClose={onClose}>
      <Field label="Name" hint={isImage(name) ? hint : `Its history follows it. ${hint}`}>
        <input
          name="name"
          required
          autocomplete="off"
          defaultValue={name}
          onFocus={(event) => event.currentTarget.setSelectionRange(0, name.lastIndexOf("."))}
        />
      </Field>
    </Dialog>
  );
}

function DeleteFile({ draft, name, reload, onClose }: Props & { draft: DraftListing; name: string }) {
  const { parts, go } = useRoute();
  async function remove() {
    await deleteFile(draft.id, name);
    const other = draft.files.find((listed) => listed !== name);
    if (parts[1] === name) go(other ? [draft.id, other] : [], {}, { replace: true });
    reload();
  }
  return (
    <Dialog title={`Delete ${name}?`} action="Delete" danger onSubmit={remove} onClose={onClose}>
      <p>
        {isImage(name)
          ? "It will be gone for good."
          : "To get it back, make a file of the same name and open its History."}
      </p>
    </Dialog>
  );
}

function CloseFile({ file, close, reload, onClose }: Props & { file: OpenFile; close: () => void }) {
  const [discard, setDiscard] = useState(false);
  async function settle() {
    if (discard) await file.discardChanges();
    else if (!(await file.save())) throw new ApiError(`${file.name} has changed elsewhere. Open it and compare.`, 409);
    close();
    reload();
  }
  const action = discard ? "Discard" : "Save";
  return (
    <Dialog title={`Save ${file.name} before closing?`} action={action} onSubmit={settle} onClose={onClose}>
      <Checkbox label="Discard the changes instead. They stay in History." checked={discard} onChange={setDiscard} />
    </Dialog>
  );
}

function Prune({ reload, onClose }: Props) {
  type Pruned = { days: number; drafts: { id: string; title: string }[] };
  const { data, error } = useLoad((signal) => api.post<Pruned>("drafts/prune", { dry_run: true }, signal), []);
  const prune = () => api.post("drafts/prune", { dry_run: false }).then(reload);
  const action = data?.drafts.length ? "Delete them" : undefined;
  return (
    <Dialog title="Prune old drafts" action={action} danger onSubmit={prune} onClose={onClose}>
      {error && <Notice tone="bad" text={error} />}
      {!data && !error && <Working />}
      {data?.days === 0 && <Notice text="Pruning is off. Set `drafts.retention_days` to turn it on." />}
      {data && data.days > 0 && (
        <>
          <p>
            {counted(data.drafts.length, "draft")} idle for {counted(data.days, "day")} and not marked to keep.
          </p>
          <ul>
            {data.drafts.map(({ id, title }) => (
              <li key={id}>{title}</li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
