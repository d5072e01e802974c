import { BookMarked, FileText, Folder, FolderPlus, Gem, Lock } from "lucide";
import { useState } from "preact/hooks";
import { api, queryString } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { href } from "../lib/router";
import { type ChangeRequest, outcomeOf, refreshStatus, useStatus } from "../lib/status";
import { toast } from "../lib/toasts";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { Empty, ErrorState, Notice, Working } from "../ui/States";
import { PathBrowser } from "./PathBrowser";

/** The path that stands for the library which Zotero's own preferences name. */
const DEFAULT_ZOTERO = "zotero";
const ABOUT = "Folders of PDFs and notes, Obsidian vaults, Zotero and bibliographies. Jarvis only ever reads them.";
const KINDS = {
  folder: { label: "Folder", icon: Folder },
  vault: { label: "Obsidian vault", icon: Gem },
  zotero: { label: "Zotero", icon: BookMarked },
  bibtex: { label: "Bibliography", icon: FileText },
  "csl-json": { label: "Bibliography", icon: FileText },
  ris: { label: "Bibliography", icon: FileText },
};

interface Source {
  kind: keyof typeof KINDS;
  path: string;
  state: "read" | "missing" | "adding" | "dropping";
  private: boolean;
}

type Follow = (request: Promise<ChangeRequest>) => Promise<void>;

export function SourcesPage() {
  const status = useStatus();
  const { data, error, reload } = useLoad((signal) => api.get<Source[]>("sources", {}, signal), [status]);
  const [adding, setAdding] = useState(false);
  const [failure, setFailure] = useState("");

  const follow: Follow = async (filing) => {
    const request = await filing;
    setFailure("");
    reload();
    outcomeOf(request).then((ended) => {
      if (ended?.state === "failed") setFailure(ended.message);
      else if (ended) toast(ended.message);
    });
  };

  if (error) return <ErrorState error={error} retry={reload} />;
  if (!data) return <Working />;
  const buttons = (
    <>
      <Button variant="primary" icon={FolderPlus} onClick={() => setAdding(true)}>
        Add a folder or file
      </Button>
      {!data.some(({ kind }) => kind === "zotero") && (
        <Button icon={BookMarked} onClick={() => follow(api.post("sources", { path: DEFAULT_ZOTERO }))}>
          Add Zotero
        </Button>
      )}
    </>
  );
  return (
    <>
      {failure && <Notice tone="bad" text={failure} />}
      {data.length ? (
        <>
          <ul class="card list settings-sources" aria-label="Sources">
            {data.map((source) => (
              <SourceRow key={source.path} source={source} follow={follow} />
            ))}
          </ul>
          <div class="row">{buttons}</div>
          <SyncState />
        </>
      ) : (
        <Empty icon={Folder} title="Where are your papers and notes?" text={ABOUT}>
          {buttons}
        </Empty>
      )}
      {adding && <AddDialog follow={follow} onClose={() => setAdding(false)} />}
    </>
  );
}

function SourceRow({ source, follow }: { source: Source; follow: Follow }) {
  const [asking, setAsking] = useState(false);
  const { label, icon } = KINDS[source.kind];
  const { path, state } = source;
  const name = source.kind === "zotero" ? "Zotero" : path.split("/").at(-1);
  return (
    <li>
      <Icon of={icon} label={label} />
      <div class="grow">
        <b>{name}</b> {source.private && <Badge icon={Lock}>Private</Badge>}{" "}
        {state === "missing" && <Badge tone="warn">Not there</Badge>}
        <p class="soft">{path === DEFAULT_ZOTERO ? "Looking for its library" : path}</p>
      </div>
      {state === "adding" || state === "dropping" ? (
        <span class="soft">{state === "adding" ? "Adding…" : "Removing…"}</span>
      ) : (
        <Button variant="quiet" aria-label={`Remove ${name}`} onClick={() => setAsking(true)}>
          Remove…
        </Button>
      )}
      {asking && (
        <Dialog
          title={`Stop reading ${name}?`}
          action="Remove"
          danger
          onSubmit={() => follow(api.delete(`sources${queryString({ path })}`))}
          onClose={() => setAsking(false)}
        >
          <p>
            The documents that come only from {path} leave the library. No file is touched, and you can add it again.
          </p>
        </Dialog>
      )}
    </li>
  );
}

function AddDialog({ follow, onClose }: { follow: Follow; onClose: () => void }) {
  const [isPrivate, setPrivate] = useState(false);
  const add = (form: FormData) => follow(api.post("sources", { path: form.get("path"), private: isPrivate }));
  return (
    <Dialog title="Add a source" action="Add" onSubmit={add} onClose={onClose}>
      <p class="soft">
        A folder with all that is inside it, a vault, Zotero's data directory, or a .bib, .ris or CSL .json file.
      </p>
      <PathBrowser />
      <Checkbox label="Keep it private: no cloud model may read it" checked={isPrivate} onChange={setPrivate} />
    </Dialog>
  );
}

function SyncState() {
  const { documents, failed, syncing, backlog, failures } = useStatus();
  const sync = () => api.post("sync").then(refreshStatus);
  const held = `The library has ${counted(documents, "document")}.`;
  const unread = failed ? ` ${counted(failed, "file")} could not be read.` : "";
  const left = backlog ? ` Still to do: ${backlog}.` : "";
  return (
    <>
      {failures
        .filter(({ job }) => job !== "digest")
        .map(({ job, message }) => (
          <Notice key={job} tone="bad" text={message} />
        ))}
      <div class="row settings-sync">
        <p class="soft grow">
          {held + unread + left} {documents + failed > 0 && <a href={href("library")}>Open the library</a>}
        </p>
        {syncing ? <Working text="Syncing…" /> : <Button onClick={sync}>Sync now</Button>}
      </div>
    </>
  );
}
