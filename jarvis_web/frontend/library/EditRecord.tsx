// The form that corrects a record. A value typed here outranks every other source.
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { type ChangeRequest, follow } from "../lib/status";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import type { DocumentRecord } from "./types";

interface EditableField {
  name: keyof DocumentRecord | "editors";
  label: string;
  /** How many of the form's six columns it takes. */
  span: 2 | 4 | 6;
  rows?: number;
  hint?: string;
}

const FIELDS: EditableField[] = [
  { name: "title", label: "Title", span: 6 },
  {
    name: "authors",
    label: "Authors",
    span: 6,
    rows: 2,
    hint: "Put ; between names, and {braces} round an organisation.",
  },
  { name: "venue", label: "Venue", span: 4 },
  { name: "year", label: "Year", span: 2 },
  { name: "volume", label: "Volume", span: 2 },
  { name: "issue", label: "Issue", span: 2 },
  { name: "page_range", label: "Page range", span: 2 },
  { name: "doi", label: "DOI", span: 2 },
  { name: "arxiv_id", label: "arXiv id", span: 2 },
  { name: "pmid", label: "PubMed id", span: 2 },
  { name: "type", label: "Type", span: 2 },
  { name: "citation_key", label: "Citation key", span: 2 },
  { name: "editors", label: "Editors", span: 2 },
  { name: "abstract", label: "Abstract", span: 6, rows: 4 },
];
/** Emptying one of these brings back the value that was read, since a record must have it. */
const NEVER_EMPTY = ["title", "citation_key"];

function savedValue(record: DocumentRecord, name: EditableField["name"]): string {
  if (name === "editors") return record.typed_editors;
  return name === "authors" ? record.typed_authors : String(record[name] ?? "");
}

/** By field: what was typed, or null where an earlier edit is to be taken back. */
type Edits = Record<string, string | null>;

/** The server takes an empty value for "forget my edit", and the names in `clear` for "keep it empty". */
function requestOf(record: DocumentRecord, edits: Edits): Record<string, string> | null {
  const changes: Record<string, string> = {};
  const cleared: string[] = [];
  for (const { name } of FIELDS) {
    const typed = edits[name];
    if (typed === undefined || typed === savedValue(record, name)) continue;
    changes[name] = name === "authors" ? (typed ?? "").replace(/\s*\n\s*/g, "; ") : (typed ?? "");
    if (typed !== null && !typed.trim() && !NEVER_EMPTY.includes(name)) cleared.push(name);
  }
  return Object.keys(changes).length ? { ...changes, clear: cleared.join(";") } : null;
}

export function EditRecord({ record, onClose }: { record: DocumentRecord; onClose: () => void }) {
  const [edits, setEdits] = useState<Edits>({});

  async function save() {
    const changes = requestOf(record, edits);
    if (changes) follow(await api.patch<ChangeRequest>(`documents/${record.doc_id}`, changes));
  }

  return (
    <Dialog title="Edit the record" action="Save" wide onSubmit={save} onClose={onClose}>
      <div class="library-form">
        {FIELDS.map((field) => (
          <FieldEditor
            key={field.name}
            field={field}
            record={record}
            typed={edits[field.name]}
            onChange={(typed) => setEdits({ ...edits, [field.name]: typed })}
          />
        ))}
      </div>
      <p class="soft">
        Your values outrank every other source, and a field that you empty stays empty. No file is changed.
      </p>
    </Dialog>
  );
}

interface FieldEditorProps {
  field: EditableField;
  record: DocumentRecord;
  typed: string | null | undefined;
  onChange: (typed: string | null) => void;
}

function FieldEditor({ field: { name, label, span, rows, hint }, record, typed, onChange }: FieldEditorProps) {
  const isEdited = record.origins.some(({ key, value }) => key === name && value === "user");
  const isReverted = typed === null;
  const saved = savedValue(record, name);
  const control = {
    value: isReverted ? "" : (typed ?? saved),
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  const text = { ...control, placeholder: isReverted ? "As it was read" : undefined, autocomplete: "off" };
  const types = new Set(["", ...record.entry_types, saved]);

  return (
    <div data-span={span}>
      <Field label={label} hint={hint}>
        {name === "type" && (
          <select {...control}>
            {[...types].map((type) => (
              <option key={type} value={type}>
                {type || (isReverted ? "As it was read" : "None")}
              </option>
            ))}
          </select>
        )}
        {name !== "type" && (rows ? <textarea rows={rows} {...text} /> : <input {...text} />)}
      </Field>
      {isEdited && (
        <Button variant="link" title="Use the value that was read" onClick={() => onChange(isReverted ? saved : null)}>
          {isReverted ? "Keep mine" : "Revert"}
          <span class="unseen">: {label}</span>
        </Button>
      )}
    </div>
  );
}
