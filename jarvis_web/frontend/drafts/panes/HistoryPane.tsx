import { useState } from "preact/hooks";
import { api } from "../../lib/api";
import { useDebounced, useLoad } from "../../lib/hooks";
import { useStore } from "../../lib/store";
import { copy, toast } from "../../lib/toasts";
import { Button } from "../../ui/Button";
import { Notice, Working } from "../../ui/States";
import { Comparison } from "../Comparison";
import type { OpenFile } from "../files/OpenFile";
import type { FileContent } from "../types";

const AT_A_TIME = 50;

export function HistoryPane({ file }: { file: OpenFile }) {
  const { saved, unsaved, otherTabs } = useStore(file.status);
  const [limit, setLimit] = useState(AT_A_TIME);
  const load = (signal: AbortSignal) => api.get<string[]>(`${file.path}/versions`, {}, signal);
  const { data: versions, error } = useLoad(load, [saved.hash, unsaved, otherTabs.length]);
  return (
    <div class="drafts-body stack">
      {error && <Notice tone="bad" text={error} />}
      {unsaved && (
        <div class="row">
          <p class="soft grow">The text has unsaved changes.</p>
          <Button small title="They stay here as a version" onClick={() => file.discardChanges()}>
            Discard them
          </Button>
        </div>
      )}
      {versions?.length === 0 && <p class="soft">Every save keeps the text that it replaces. There is none yet.</p>}
      {versions?.slice(0, limit).map((version, index) => (
        <Version key={version} file={file} version={version} number={versions.length - index} />
      ))}
      {versions && versions.length > limit && (
        <Button onClick={() => setLimit(limit + AT_A_TIME)}>Show earlier versions</Button>
      )}
    </div>
  );
}

function Version({ file, version, number }: { file: OpenFile; version: string; number: number }) {
  const [isOpen, setOpen] = useState(false);
  const until = new Date(Number(version) / 1e6).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  async function restore() {
    await file.restore(version);
    toast("Restored. The text that it replaced is now the first in History.");
  }
  return (
    <article class="card stack drafts-card">
      <div class="row">
        <p class="grow">
          <b>Version {number}</b> <span class="soft">until {until}</span>
        </p>
        <Button small aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Compare
        </Button>
        <Button small onClick={restore}>
          Restore
        </Button>
      </div>
      {isOpen && <ChangesSince file={file} version={version} />}
    </article>
  );
}

function ChangesSince({ file, version }: { file: OpenFile; version: string }) {
  const now = useDebounced(useStore(file.editor).doc, 500).toString();
  const { data, error } = useLoad((signal) => api.get<FileContent>(`${file.path}/versions/${version}`, {}, signal), []);
  if (error) return <Notice tone="bad" text={error} />;
  if (!data) return <Working />;
  if (data.text === now) return <p class="soft">It is the same as the text now.</p>;
  return (
    <>
      <Comparison name={file.name} label="Changes since this version" original={data.text} text={now} />
      <div class="row">
        <p class="soft grow">What has been taken out since is struck through.</p>
        <Button small variant="quiet" onClick={() => copy(data.text)}>
          Copy its text
        </Button>
      </div>
    </>
  );
}
