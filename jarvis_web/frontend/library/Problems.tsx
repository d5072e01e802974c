// Which files and changes failed and why, each with a way to try again.
import { CircleCheck, RotateCw } from "lucide";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { href } from "../lib/router";
import { type ChangeRequest, follow, refreshStatus, type Status, useStatus } from "../lib/status";
import { useStore } from "../lib/store";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";
import { Message } from "../ui/Message";
import { Empty, Notice } from "../ui/States";
import { type DocumentPage, sentence } from "./types";
import { dismissUnsent, type UnsentFile, unsentFiles, upload } from "./uploads";

export const syncFailures = ({ failures }: Status) => failures.filter(({ job }) => job !== "digest");
const failedRequests = ({ requests }: Status) => requests.filter(({ state }) => state === "failed");

export function useFailedChangeCount(): number {
  return failedRequests(useStatus()).length + useStore(unsentFiles).length;
}

export function useProblemCount(): number {
  const { failed, problems_total } = useStatus();
  return useFailedChangeCount() + failed + problems_total;
}

interface FailedChange {
  message: string;
  retry: () => unknown;
  dismiss: () => unknown;
}

const ofRequest = ({ id, message }: ChangeRequest): FailedChange => ({
  message,
  retry: () => api.post<ChangeRequest>(`requests/${id}/retry`).then(follow),
  dismiss: () => api.delete(`requests/${id}`).then(refreshStatus),
});

const ofUnsent = (unsent: UnsentFile): FailedChange => ({
  message: unsent.message,
  retry() {
    dismissUnsent(unsent);
    upload([unsent.file], unsent.isPrivate);
  },
  dismiss: () => dismissUnsent(unsent),
});

/** The uploads, additions and edits that failed. They stay until they are dismissed. */
export function FailedChanges({ most }: { most?: number }) {
  const changes = [...useStore(unsentFiles).map(ofUnsent), ...failedRequests(useStatus()).map(ofRequest)];
  return changes.slice(0, most).map(({ message, retry, dismiss }, index) => (
    <Notice key={index} tone="bad" text={message}>
      <Button small onClick={retry}>
        Try again
      </Button>
      <Button small onClick={dismiss}>
        Dismiss
      </Button>
    </Notice>
  ));
}

/** It reads every failed file again, since that is what a sync can be asked for. */
export function RetryButton() {
  const { syncing } = useStatus();
  const [isAsked, setIsAsked] = useState(false);

  async function retry() {
    await api.post("sync/retry");
    await refreshStatus();
    setIsAsked(true);
    toast("Reading the failed files again…");
  }

  return (
    <Button icon={RotateCw} aria-disabled={isAsked && syncing} onClick={retry}>
      {isAsked && syncing ? "Reading again…" : "Read again"}
    </Button>
  );
}

function UnreadFiles({ showRecord }: { showRecord: (docId: string) => void }) {
  const load = (signal: AbortSignal) => api.get<DocumentPage>("documents", { state: "failed" }, signal);
  const { data, error } = useLibraryLoad(load, []);
  return (
    <section class="stack">
      <div class="row">
        <h2 class="grow">{counted(useStatus().failed, "file")} could not be read</h2>
        <RetryButton />
      </div>
      {error && <Notice tone="bad" text={error} />}
      <ul class="list library-cards">
        {data?.documents.map((found) => (
          <li key={found.doc_id}>
            <div class="stack grow">
              <span class="title">{found.title}</span>
              <span class="soft">{found.shown_source}</span>
              <p>
                <Message text={sentence(found.error ?? "")} />
              </p>
            </div>
            <Button small aria-label={`Record of ${found.title}`} onClick={() => showRecord(found.doc_id)}>
              Record
            </Button>
          </li>
        ))}
      </ul>
      {data && data.total > data.size && <a href={href("library", [], { state: "failed" })}>List them all</a>}
    </section>
  );
}

export function Problems({ showRecord }: { showRecord: (docId: string) => void }) {
  const { failed, problems, problems_total } = useStatus();
  const failedChanges = useFailedChangeCount();
  const unlisted = problems_total - problems.length;
  if (!useProblemCount()) {
    return <Empty icon={CircleCheck} title="No problems" text="Files that cannot be read are listed here, with why." />;
  }
  return (
    <div class="scroll">
      <div class="stack library-page">
        {failedChanges > 0 && (
          <section class="stack">
            <h2>{counted(failedChanges, "change")} failed</h2>
            <FailedChanges />
          </section>
        )}
        {failed > 0 && <UnreadFiles showRecord={showRecord} />}
        {problems_total > 0 && (
          <section class="stack">
            <h2>From the last sync</h2>
            {problems.map((problem) => (
              <Notice key={problem} tone="warn" text={problem} />
            ))}
            {unlisted > 0 && <Notice text={`And ${counted(unlisted, "other")}. \`jarvis status\` lists them all.`} />}
          </section>
        )}
      </div>
    </div>
  );
}
