import "./alerts.css";
import { Bell, BellOff, RefreshCw } from "lucide";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad, useReloadWhile } from "../lib/hooks";
import { href, useRoute } from "../lib/router";
import { refreshStatus, useStatus } from "../lib/status";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";
import { Empty, ErrorState, Notice, Working } from "../ui/States";
import { AlertCard } from "./AlertCard";
import type { Alert, AlertList } from "./types";

const SHOWN_AT_ONCE = 100;
const IS_OFF =
  "Checking is off, so a retraction can go unnoticed. “Look up records online” turns it on, and sends the DOIs and " +
  "arXiv ids of your public papers to Crossref, arXiv and bioRxiv.";
const WHAT_COMES = "A paper shows here when it is retracted or corrected, has a new version, or is published.";

export function AlertsView() {
  const { active } = useRoute();
  const status = useStatus();
  const [showsDismissed, setShowsDismissed] = useState(false);
  const { data, error, reload } = useLoad((signal) => api.get<AlertList>("alerts", {}, signal), [active && status]);

  useReloadWhile(active && data?.running, reload);

  async function check() {
    await api.post("alerts/check");
    reload();
  }

  async function dismiss(alerts: Alert[], undo: boolean) {
    await api.post("alerts/dismiss", { ids: alerts.map((alert) => alert.id), undo });
    reload();
    refreshStatus();
    if (undo) return;
    const stays = alerts.some((alert) => alert.kind === "retracted") ? " A retracted paper stays marked." : "";
    toast(`Dismissed ${counted(alerts.length, "alert")}.${stays}`, {
      action: { label: "Undo", run: () => dismiss(alerts, true) },
    });
  }

  const standing = data?.alerts.filter((alert) => !alert.dismissed) ?? [];
  const dismissed = data?.alerts.filter((alert) => alert.dismissed) ?? [];
  return (
    <div class="column stack">
      <header class="row">
        <h1 class="grow">Alerts</h1>
        {standing.length > 1 && <Button onClick={() => dismiss(standing, false)}>Dismiss all</Button>}
        {data?.enabled && (
          <Button icon={RefreshCw} disabled={data.running || !status.documents} onClick={check}>
            Check now
          </Button>
        )}
      </header>
      {error && <ErrorState error={error} retry={reload} />}
      {!data && !error && <Working />}
      {data && <CheckState list={data} />}
      {data && !standing.length && <Empty icon={data.enabled ? Bell : BellOff} title="No alerts" text={WHAT_COMES} />}
      <Cards alerts={standing} onDismiss={dismiss} />
      {dismissed.length > 0 && (
        <p>
          <Button variant="link" aria-expanded={showsDismissed} onClick={() => setShowsDismissed(!showsDismissed)}>
            {showsDismissed ? "Hide" : "Show"} {counted(dismissed.length, "dismissed alert")}
          </Button>
        </p>
      )}
      {showsDismissed && <Cards alerts={dismissed} onDismiss={dismiss} />}
    </div>
  );
}

function CheckState({ list }: { list: AlertList }) {
  if (list.running) {
    return (
      <Notice>
        <Working text="Checking your papers. A large library takes some minutes, and it goes on if you leave." />
      </Notice>
    );
  }
  return (
    <>
      {!list.enabled && (
        <Notice tone="warn" text={IS_OFF}>
          <a class="button" href={href("settings", ["privacy"])}>
            Open settings
          </a>
        </Notice>
      )}
      {list.summary && <p class="soft">{list.summary}</p>}
      {list.problems.map((problem) => (
        <Notice key={problem} tone="bad" text={problem} />
      ))}
    </>
  );
}

function Cards({
  alerts,
  onDismiss,
}: {
  alerts: Alert[];
  onDismiss: (alerts: Alert[], undo: boolean) => Promise<void>;
}) {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const { requests } = useStatus();
  const fetching = requests.filter(({ action, state }) => action === "fetch-latest" && state === "pending");
  return (
    <>
      {alerts.slice(0, shown).map((alert) => (
        <AlertCard
          key={alert.id}
          alert={alert}
          isFetching={fetching.some(({ target }) => target === alert.doc_id)}
          onDismiss={onDismiss}
        />
      ))}
      {alerts.length > shown && <Button onClick={() => setShown(shown + SHOWN_AT_ONCE)}>Show more</Button>}
    </>
  );
}
