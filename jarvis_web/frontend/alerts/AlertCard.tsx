import { Download, ExternalLink, Undo2, X } from "lucide";
import { api } from "../lib/api";
import { moment } from "../lib/format";
import { readerHref } from "../lib/router";
import { outcomeOf } from "../lib/status";
import { toast } from "../lib/toasts";
import { Badge, DocumentBadges, type Tone } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import type { Alert, Kind } from "./types";

const KINDS: Record<Kind, { label: string; tone: Tone; link: string; fetch?: string }> = {
  retracted: { label: "Retracted", tone: "bad", link: "Read the notice" },
  concern: { label: "Concern", tone: "bad", link: "Read the notice" },
  corrected: { label: "Corrected", tone: "warn", link: "Read the notice" },
  "highlight changed": { label: "Highlight changed", tone: "warn", link: "" },
  "new version": { label: "New version", tone: "neutral", link: "Its web page", fetch: "Get the new version" },
  published: { label: "Published", tone: "good", link: "Its web page", fetch: "Add the published paper" },
};

interface AlertCardProps {
  alert: Alert;
  /** Whether a sync has yet to fetch what this paper's alert names. */
  isFetching: boolean;
  onDismiss: (alerts: Alert[], undo: boolean) => Promise<void>;
}

export function AlertCard({ alert, isFetching, onDismiss }: AlertCardProps) {
  const kind = KINDS[alert.kind];
  const panel = alert.kind === "highlight changed" ? "highlights" : null;

  async function fetchPaper() {
    const ended = await outcomeOf(await api.post<{ id: string }>(`alerts/${alert.id}/fetch`));
    if (ended?.message) toast(ended.message, ended.state === "failed" ? { tone: "bad" } : {});
  }

  return (
    <article class="card stack alert-card">
      <p class="row">
        <Badge tone={kind.tone}>{kind.label}</Badge>
        <DocumentBadges of={{ visibility: alert.visibility }} />
        <span class="soft">{moment(alert.at)}</span>
      </p>
      <h3 class="title">
        <a href={readerHref({ doc: alert.doc_id, page: alert.page, panel })}>{alert.title}</a>
      </h3>
      <p>{alert.message}</p>
      <footer class="row">
        {kind.fetch && alert.identifier && alert.visibility === "public" && (
          <Button
            small
            icon={Download}
            aria-disabled={isFetching || undefined}
            onClick={() => isFetching || fetchPaper()}
          >
            {isFetching ? "Fetching…" : kind.fetch}
          </Button>
        )}
        {alert.link && (
          <a class="button quiet small" href={alert.link} target="_blank" rel="noreferrer">
            <Icon of={ExternalLink} />
            {kind.link}
          </a>
        )}
        <Button
          small
          variant="quiet"
          icon={alert.dismissed ? Undo2 : X}
          onClick={() => onDismiss([alert], alert.dismissed)}
        >
          {alert.dismissed ? "Bring back" : "Dismiss"}
        </Button>
      </footer>
    </article>
  );
}
