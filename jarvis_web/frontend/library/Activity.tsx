// What the library is doing, and what has lately gone wrong.
import { RefreshCw } from "lucide";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { href, useRoute } from "../lib/router";
import { type ChangeRequest, refreshStatus, type Status, useStatus } from "../lib/status";
import { useStore } from "../lib/store";
import { Button } from "../ui/Button";
import { Notice, Working } from "../ui/States";
import { FailedChanges, syncFailures, useFailedChangeCount } from "./Problems";
import { uploading } from "./uploads";

const DOING: Record<string, string> = {
  add: "Adding",
  remove: "Removing",
  "set-meta": "Updating",
  label: "Updating",
  attach: "Attaching a PDF to",
  merge: "Merging",
  unmerge: "Parting",
};
const FAILURES_SHOWN = 3;

function summaryOf(status: Status): string {
  const { backlog, syncing, documents, failed } = status;
  if (backlog) return `Searchable by keyword. Still to do: ${backlog}.`;
  if (syncing) return "Syncing…";
  if (syncFailures(status).length) return "The library may be out of date.";
  if (failed) return `${(documents - failed).toLocaleString()} of ${counted(documents, "document")} indexed`;
  return documents ? `${counted(documents, "document")} indexed` : "";
}

/** For the view's bar. */
export function SyncState() {
  const status = useStatus();
  const summary = summaryOf(status);
  const sync = () => api.post("sync").then(refreshStatus);
  return (
    <>
      {status.syncing && <span class="spinner" />}
      <span class="soft clip library-state" title={summary}>
        {summary}
      </span>
      {status.failed > 0 && (
        <a class="badge warn" href={href("library", ["problems"])}>
          {counted(status.failed, "file")} failed
        </a>
      )}
      {status.dagster ? (
        <a class="button quiet" href={status.dagster} target="_blank" rel="noreferrer">
          Open the Dagster UI
        </a>
      ) : (
        <Button
          variant="quiet"
          icon={RefreshCw}
          aria-disabled={status.syncing}
          onClick={() => status.syncing || sync()}
        >
          Sync now
        </Button>
      )}
    </>
  );
}

function pendingText([first, ...others]: ChangeRequest[]): string {
  if (!first) return "";
  return `${DOING[first.action]} ${first.label}${others.length ? ` and ${others.length.toLocaleString()} more` : ""}…`;
}

/** `brief` leaves out what the Problems tab lists in full. */
export function Activity({ brief }: { brief: boolean }) {
  const status = useStatus();
  const { go } = useRoute();
  const sending = useStore(uploading);
  const unlisted = useFailedChangeCount() - FAILURES_SHOWN;
  const failures = syncFailures(status);
  const pending = pendingText(status.requests.filter(({ state, action }) => state === "pending" && action in DOING));
  const isStuck = failures.length > 0 && !status.syncing;

  return (
    <div class="stack library-notices">
      {status.backlog && status.syncing && (
        <progress
          max={status.chunks || 1}
          value={status.chunks - status.without_vectors}
          aria-label="Passages that can be searched by meaning"
        />
      )}
      {failures.map(({ job, message }) => (
        <Notice key={job} tone="bad" text={message} />
      ))}
      {sending && <Working text={sending} />}
      {pending && isStuck && <Notice tone="warn" text={`${pending} This waits for the next sync.`} />}
      {pending && !isStuck && <Working text={pending} />}
      {!brief && <FailedChanges most={FAILURES_SHOWN} />}
      {!brief && unlisted > 0 && (
        <Notice tone="warn" text={`${counted(unlisted, "more change")} failed.`}>
          <Button small onClick={() => go(["problems"])}>
            See why
          </Button>
        </Notice>
      )}
    </div>
  );
}
