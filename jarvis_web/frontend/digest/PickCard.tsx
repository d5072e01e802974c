import { BookOpen, Plus, ThumbsDown, ThumbsUp } from "lucide";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { byline, classes, counted, joined } from "../lib/format";
import { readerHref, useRoute } from "../lib/router";
import { type ChangeRequest, follow, outcomeOf } from "../lib/status";
import { toast } from "../lib/toasts";
import { Badge } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Notice, Working } from "../ui/States";
import type { Pick, Rating } from "./types";

interface PickProps {
  pick: Pick;
  onChange: () => void;
}

export function PickCard({ pick, onChange }: PickProps) {
  // The links hold the view's URL, so they are drawn again when that changes.
  useRoute();
  const [whole, setWhole] = useState(false);
  return (
    <article class="card stack digest-pick">
      <header>
        <div class="grow">
          <h3 class="title">
            <a href={pick.url} target="_blank" rel="noreferrer">
              {pick.title}
            </a>
          </h3>
          <p class="soft">
            {joined(byline(pick), pick.venue ? `${pick.venue} · ${pick.id}` : `${pick.server} ${pick.id}`, pick.track)}
            {pick.versions.map(({ server, id, url }) => (
              <span key={`${server} ${id}`}>
                {" · "}
                <a href={url} target="_blank" rel="noreferrer">
                  also from {server}
                </a>
              </span>
            ))}
          </p>
        </div>
        {pick.score ? <Badge title="The judge's score">{pick.score}/10</Badge> : null}
      </header>
      {pick.summary && <p>{pick.summary}</p>}
      {pick.matters && (
        <p>
          <b>Why it matters:</b> {pick.matters}
        </p>
      )}
      {pick.abstract && (whole || !pick.summary) && (
        <p class={classes("digest-abstract", !whole && "abridged")}>{pick.abstract}</p>
      )}
      {pick.weak && <Notice tone="warn" text="The judge finds its claims weak or inflated." />}
      <Reasons pick={pick} />
      <Cites pick={pick} />
      <footer class="row">
        <Thumbs pick={pick} onChange={onChange} />
        {pick.abstract && (
          <Button variant="quiet" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? "Show less" : "Whole abstract"}
          </Button>
        )}
        <span class="grow" />
        <AddToLibrary pick={pick} onChange={onChange} />
      </footer>
    </article>
  );
}

function Reasons({ pick }: { pick: Pick }) {
  const { closest, followed, searches } = pick;
  if (!closest && !followed.length && !searches.length) return null;
  return (
    <p class="soft">
      {followed.length > 0 && `You follow ${followed.join(", ")}. `}
      {searches.map((search) => `Matches your saved search “${search}”. `)}
      {closest && `Closest to ${pick.closest_label} `}
      {closest?.doc_id ? (
        <a href={readerHref({ doc: closest.doc_id, panel: closest.quote ? "highlights" : null })}>{closest.title}</a>
      ) : (
        closest && <i>{closest.title}</i>
      )}
      {closest?.quote && `: “${closest.quote}”`}
    </p>
  );
}

function Cites({ pick: { cites } }: { pick: Pick }) {
  if (!cites.length) return null;
  return (
    <p class="soft">
      Cites {counted(cites.length, "paper")} of yours:{" "}
      {cites.map(({ doc_id, title }, position) => (
        <span key={doc_id}>
          {position > 0 && "; "}
          <a href={readerHref({ doc: doc_id })}>{title}</a>
        </span>
      ))}
    </p>
  );
}

function Thumbs({ pick, onChange }: PickProps) {
  async function rate(thumb: Rating) {
    const rating = pick.rating === thumb ? "none" : thumb;
    const request = await api.post<ChangeRequest>("ratings", { paper: pick.id, rating });
    onChange();
    // The thumb itself shows a rating, so only a failure needs words.
    outcomeOf(request).then((ended) => ended?.state === "failed" && toast(ended.message, { tone: "bad" }));
  }

  return (
    <>
      <IconButton
        icon={ThumbsUp}
        label="More like this"
        aria-pressed={pick.rating === "up"}
        onClick={() => rate("up")}
      />
      <IconButton
        icon={ThumbsDown}
        label="Less like this"
        aria-pressed={pick.rating === "down"}
        onClick={() => rate("down")}
      />
    </>
  );
}

function AddToLibrary({ pick, onChange }: PickProps) {
  async function add() {
    follow(await api.post<ChangeRequest>("documents", { target: pick.id }));
    onChange();
  }

  if (pick.doc_id) {
    return (
      <a class="button quiet" href={readerHref({ doc: pick.doc_id })}>
        <Icon of={BookOpen} />
        In your library
      </a>
    );
  }
  if (pick.adding) return <Working text="Adding…" />;
  return (
    <Button icon={Plus} onClick={add}>
      Add to library
    </Button>
  );
}
