// A document's record, with editing, privacy and removal. The reader opens it too.
import "./library.css";
import { Download, ExternalLink, Lock, LockOpen, Paperclip, Pencil, Trash2 } from "lucide";
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { api, download } from "../lib/api";
import { moment } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { closeReader, currentPlace } from "../lib/router";
import { type ChangeRequest, follow, useStatus } from "../lib/status";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Notice, Working } from "../ui/States";
import { AttachDialog, lacksPdf, pdfDropTarget } from "./AttachDialog";
import { EditRecord } from "./EditRecord";
import { ExportMenu } from "./ExportMenu";
import { changeLabels } from "./labels";
import { RetryButton } from "./Problems";
import { ReadStatus } from "./ReadStatus";
import { RecordTags } from "./Tags";
import { type DocumentRecord, stateOf } from "./types";
import { WriteNotesButton } from "./WriteNotesButton";

type Step = "edit" | "make public" | "remove" | "attach" | null;

export function RecordDialog({ docId, onClose }: { docId: string; onClose: () => void }) {
  const load = (signal: AbortSignal) => api.get<DocumentRecord>(`documents/${docId}/record`, {}, signal);
  const { data: record, error } = useLibraryLoad(load, [docId]);
  const isSaving = useStatus().requests.some(({ target, state }) => target === docId && state === "pending");
  const [step, setStep] = useState<Step>(null);
  const [dropped, setDropped] = useState<File>();
  const [privateTag, setPrivateTag] = useState("");

  function back() {
    setStep(null);
    setDropped(undefined);
    setPrivateTag("");
  }

  function attach(file: File) {
    setDropped(file);
    setStep("attach");
  }

  const removeTag = (tag: string) => changeLabels([docId], { remove: [tag] });

  return (
    <>
      <Dialog title={record?.title ?? "Record"} wide onClose={onClose}>
        {error && <Notice tone="bad" text={error} />}
        {!record && !error && <Working />}
        {record && (
          <div class="stack" {...pdfDropTarget(record, attach)}>
            <Actions record={record} start={setStep} />
            <div class="row library-labels">
              {record.read_status && <ReadStatus docId={record.doc_id} stored={record.read_status} />}
              <RecordTags
                record={record}
                onRemove={(tag) =>
                  tag.includes("private") && record.visibility === "private" ? setPrivateTag(tag) : removeTag(tag)
                }
              />
            </div>
            {isSaving && <Working text="Saving…" />}
            <Facts record={record} />
          </div>
        )}
      </Dialog>
      {record && step === "edit" && <EditRecord record={record} onClose={back} />}
      {record && step === "make public" && (
        <MakePublic record={record} run={() => setPrivate(record, false)} onClose={back} />
      )}
      {record && privateTag && <MakePublic record={record} run={() => removeTag(privateTag)} onClose={back} />}
      {record && step === "attach" && <AttachDialog paper={record} dropped={dropped} onClose={back} />}
      {record && step === "remove" && <Remove record={record} onClose={back} onRemoved={onClose} />}
    </>
  );
}

const setPrivate = ({ doc_id }: DocumentRecord, isPrivate: boolean) =>
  api.patch<ChangeRequest>(`documents/${doc_id}`, { private: isPrivate }).then(follow);

function Actions({ record, start }: { record: DocumentRecord; start: (step: Step) => void }) {
  const isPrivate = record.visibility === "private";
  const pdfName =
    record.shown_files
      .find((path) => /\.pdf$/i.test(path))
      ?.split("/")
      .at(-1) ?? "paper.pdf";
  return (
    <div class="row">
      <Button icon={Pencil} onClick={() => start("edit")}>
        Edit
      </Button>
      <Button
        icon={isPrivate ? LockOpen : Lock}
        onClick={() => (isPrivate ? start("make public") : setPrivate(record, true))}
      >
        {isPrivate ? "Make public…" : "Make private"}
      </Button>
      {lacksPdf(record) && (
        <Button icon={Paperclip} title="Or drop the PDF on this record" onClick={() => start("attach")}>
          Attach PDF…
        </Button>
      )}
      {record.has_pdf && (
        <Button icon={Download} onClick={() => download(`documents/${record.doc_id}/pdf`, pdfName)}>
          Download PDF
        </Button>
      )}
      {/^(https?|obsidian|zotero):/.test(record.link) && (
        <a class="button" href={record.link} target="_blank" rel="noreferrer">
          <Icon of={ExternalLink} />
          {record.link.startsWith("obsidian:") ? "Open in Obsidian" : "Open the source"}
        </a>
      )}
      {record.kind === "paper" && <ExportMenu docIds={[record.doc_id]} />}
      {record.kind === "paper" && <WriteNotesButton docIds={[record.doc_id]} />}
      {record.error && <RetryButton />}
      <span class="grow" />
      <Button variant="quiet" icon={Trash2} onClick={() => start("remove")}>
        Remove…
      </Button>
    </div>
  );
}

function factsOf(record: DocumentRecord): [string, string | number | false | null][] {
  const properties = new Map<string, string[]>();
  for (const { key, value } of record.properties) properties.set(key, [...(properties.get(key) ?? []), value]);
  properties.delete("tags");
  const because = record.private_because ? `, because ${record.private_because}` : "";
  return [
    ["Authors", record.authors.join(", ")],
    ["Editors", record.typed_editors],
    ["Year", record.year],
    ["Type", record.type],
    ["Venue", record.venue],
    ["Volume", record.volume],
    ["Issue", record.issue],
    ["Page range", record.page_range],
    ["DOI", record.doi],
    ["arXiv id", record.arxiv_id],
    ["PubMed id", record.pmid],
    ["Citation key", record.citation_key],
    ...[...properties].map(([key, values]): [string, string] => [key, values.join(", ")]),
    ["Privacy", record.visibility === "private" ? `Private${because}` : "Public: cloud models may read it"],
    ["Holds", record.holds !== "full text" && record.holds],
    ["Pages", record.page_count],
    ["State", stateOf(record)],
    ["Added", record.added && moment(record.added)],
    ["Source", record.shown_files.join("\n")],
  ];
}

function Facts({ record }: { record: DocumentRecord }) {
  const facts = factsOf(record).filter(([, value]) => value);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="stack library-record" aria-label="Record" tabIndex={0}>
      {record.retracted && <Notice tone="bad" text="This paper has been retracted." />}
      {record.error && <Notice tone="bad" text={`It could not be read: ${record.error}`} />}
      {record.warning && <Notice tone="warn" text={`Note that ${record.warning}`} />}
      {record.merged.map(({ key, value }) => (
        <Notice key={key} text={`Merged with “${value}”.`}>
          <Button
            small
            aria-label={`Part it again: ${value}`}
            onClick={() => api.delete<ChangeRequest>(`merges/${key}`).then(follow)}
          >
            Part it again
          </Button>
        </Notice>
      ))}
      <dl class="facts card">
        {facts.map(([name, value], index) => (
          <Fragment key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {record.abstract && <h3 class="caption">Abstract</h3>}
      {record.abstract && <p class="prose">{record.abstract}</p>}
      {record.summary && <h3 class="caption">Summary, by a model</h3>}
      {record.summary && <p class="prose">{record.summary}</p>}
    </section>
  );
}

function MakePublic({ record, run, onClose }: { record: DocumentRecord; run: () => unknown; onClose: () => void }) {
  return (
    <Dialog title="Make it public?" action="Make public" onSubmit={run} onClose={onClose}>
      <p>Cloud models will be able to read “{record.title}”.</p>
      <p class="soft">
        It stays private while it is in a private folder, has a private tag, or is marked in a note or a reference
        manager.
      </p>
    </Dialog>
  );
}

function Remove({
  record,
  onClose,
  onRemoved,
}: {
  record: DocumentRecord;
  onClose: () => void;
  onRemoved: () => void;
}) {
  async function remove() {
    follow(await api.delete<ChangeRequest>(`documents/${record.doc_id}`));
    onRemoved();
    if (currentPlace.value?.doc === record.doc_id) closeReader();
  }

  return (
    <Dialog title="Remove it?" action="Remove" danger onSubmit={remove} onClose={onClose}>
      <p>“{record.title}” and its highlights will leave the library. No file is touched.</p>
      <pre class="soft">{record.shown_files.join("\n")}</pre>
    </Dialog>
  );
}
