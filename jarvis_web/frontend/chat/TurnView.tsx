// One question with its answer.
import { Check, Copy, FilePen } from "lucide";
import type { TargetedMouseEvent } from "preact";
import { api } from "../lib/api";
import { joined, moment, pageName } from "../lib/format";
import { href, openReader, type Place, readerHref, useRoute } from "../lib/router";
import { follow, useStatus } from "../lib/status";
import { copy } from "../lib/toasts";
import { Badge, VerdictMark, WhereBadge } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { Html } from "../ui/Html";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/States";
import type { Ask, Citation, Confirmation, Turn } from "./types";

const placeOf = ({ doc_id, page, text, source }: Citation): Place => ({ doc: doc_id, page, passage: text, source });

export function Activity({ steps }: { steps: string[] }) {
  if (!steps.length) return null;
  return (
    <ul class="chat-activity" aria-label="Steps">
      {steps.map((step, index) => (
        <li key={index}>
          <Icon of={Check} />
          <span class="clip">{step}</span>
        </li>
      ))}
    </ul>
  );
}

interface TurnProps {
  turn: Turn;
  conversation: string;
  /** Absent while another question is being answered. */
  ask?: Ask;
  onChange: () => void;
}

export function TurnView({ turn, conversation, ask, onChange }: TurnProps) {
  return (
    <article class="chat-turn stack">
      <p class="chat-question">{turn.question}</p>
      <Activity steps={turn.activity} />
      {turn.answer === null ? (
        <Notice tone="bad" text={turn.error ?? "The answer was interrupted."}>
          {ask && (
            <Button small onClick={() => ask(turn.question)}>
              Try again
            </Button>
          )}
        </Notice>
      ) : (
        <Answer turn={turn} />
      )}
      {turn.drafts.length > 0 && (
        <div class="row">
          {turn.drafts.map(({ key, value }) => (
            <a key={key + value} class="button" href={href("drafts", [key, value])}>
              <Icon of={FilePen} />
              Open {value}
            </a>
          ))}
        </div>
      )}
      {turn.confirmations.map((asked) => (
        <Request key={asked.request.id} asked={asked} conversation={conversation} onChange={onChange} />
      ))}
      {turn.citations.length > 0 && <Sources citations={turn.citations} />}
      {turn.notices.map((text) => (
        <Notice key={text} tone="warn" text={text} />
      ))}
      {turn.answer !== null && (
        <footer class="row soft">
          <WhereBadge local={turn.local} />
          <span class="grow clip">{joined(turn.served ?? turn.model, moment(turn.at))}</span>
          <IconButton icon={Copy} label="Copy as Markdown" onClick={() => copy(turn.markdown)} />
        </footer>
      )}
    </article>
  );
}

function Answer({ turn }: { turn: Turn }) {
  const markerAt = ({ target }: Event) =>
    target instanceof Element ? target.closest<HTMLElement>("[data-cite]") : null;
  const citationOf = (marker: HTMLElement | null) => turn.citations.find(({ id }) => id === marker?.dataset.cite);

  function open(event: TargetedMouseEvent<HTMLElement>) {
    const citation = citationOf(markerAt(event));
    if (citation) openReader(placeOf(citation));
  }

  function describe(event: Event) {
    const marker = markerAt(event);
    const citation = citationOf(marker);
    if (!marker || !citation) return;
    const reason = marker.dataset.verdict === citation.verdict && citation.reason;
    marker.title = joined(citation.title, pageName(citation), reason);
  }

  return <Html class="prose" html={turn.html} onClick={open} onMouseOver={describe} onFocusIn={describe} />;
}

function Sources({ citations }: { citations: Citation[] }) {
  // Each link holds the view's URL, so they are drawn again when that changes.
  useRoute();
  return (
    <ul class="chat-sources" aria-label="Sources">
      {citations.map((citation) => (
        <li key={citation.id}>
          <span class="cite">{citation.id.slice(1)}</span>
          <div class="grow">
            <a href={readerHref(placeOf(citation))}>{joined(citation.title, pageName(citation))}</a>
            {citation.verdict !== "supported" && <p class="soft">{citation.reason}</p>}
          </div>
          <VerdictMark verdict={citation.verdict} reason={citation.reason} />
        </li>
      ))}
    </ul>
  );
}

function Request({
  asked,
  conversation,
  onChange,
}: {
  asked: Confirmation;
  conversation: string;
  onChange: () => void;
}) {
  const outcome = useStatus().requests.find(({ id }) => id === asked.request.id);

  async function decide(confirmed: boolean) {
    await api.post(`conversations/${conversation}/requests/${asked.request.id}`, { confirmed });
    if (confirmed) follow(asked.request);
    onChange();
  }

  return (
    <div class="card stack">
      <p>{asked.description}</p>
      {asked.state === "asked" ? (
        <div class="row">
          <Button variant="primary" onClick={() => decide(true)}>
            Confirm
          </Button>
          <Button onClick={() => decide(false)}>Decline</Button>
        </div>
      ) : (
        <div class="row">
          {outcome?.state === "failed" ? (
            <Badge tone="bad">Failed</Badge>
          ) : (
            <Badge tone="neutral">{asked.state === "confirmed" ? "Confirmed" : "Declined"}</Badge>
          )}
          <span class="soft grow">{outcome?.message}</span>
        </div>
      )}
    </div>
  );
}
