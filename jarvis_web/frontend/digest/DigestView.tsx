import "./digest.css";
import { Lock, Newspaper, SlidersHorizontal } from "lucide";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad, useReloadWhile } from "../lib/hooks";
import { href, readerHref, useRoute } from "../lib/router";
import { useStatus } from "../lib/status";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { Empty, ErrorState, Notice, Working } from "../ui/States";
import { PickCard } from "./PickCard";
import type { Digest, Overview } from "./types";
import { WhyNot } from "./WhyNot";

const SETTINGS = href("settings", ["digest"]);
const NO_FEEDS = "Choose what to follow. Jarvis reads every new paper there, and picks those closest to your library.";
const NO_TASTE = "The library is empty and you have named no interests, so there is nothing to rank papers by.";
const NOT_SCHEDULED = "The weekly digest is written only while `jarvis watch` runs, and it is not running.";

export function DigestView() {
  const { parts, active, go } = useRoute();
  const status = useStatus();
  const name = parts[0] ?? "";
  const { data, error, reload } = useLoad(
    (signal) => api.get<Overview | Digest>("digest", { name }, signal),
    [name, active && status],
  );

  useReloadWhile(active && data?.running, reload);

  async function write() {
    await api.post("digest");
    go([]);
    reload();
  }

  const digest = data && "name" in data ? data : undefined;
  const dates = Object.fromEntries(data?.names.map((date) => [date, date]) ?? []);
  const writeButton = data?.has_sources && (
    <Button variant={digest ? undefined : "primary"} disabled={data.running} onClick={write}>
      Write one now
    </Button>
  );
  return (
    <div class="column stack">
      <header class="row">
        <h1 class="grow">Digest</h1>
        {digest && <Select label="Date" value={digest.name} options={dates} onChange={(date) => go([date])} />}
        {digest && writeButton}
        {(digest || data?.has_sources) && (
          <a class="button" href={SETTINGS}>
            <Icon of={SlidersHorizontal} />
            Feeds and interests
          </a>
        )}
      </header>
      {error && <ErrorState error={error} retry={reload} />}
      {!data && !error && <Working />}
      {data && <JobState overview={data} isEmpty={!status.documents} />}
      {digest && name && name !== digest.name && (
        <Notice tone="warn" text="There is no such digest. This is the latest." />
      )}
      {digest && <Picks digest={digest} onChange={reload} />}
      {data && !digest && !data.running && (
        <Empty icon={Newspaper} title="No digest yet" text={data.has_sources ? "Your feeds are ready." : NO_FEEDS}>
          {writeButton || (
            <a class="button primary" href={SETTINGS}>
              Choose feeds
            </a>
          )}
        </Empty>
      )}
    </div>
  );
}

function JobState({ overview, isEmpty }: { overview: Overview; isEmpty: boolean }) {
  if (overview.running) {
    return (
      <Notice>
        <Working text="Writing a digest. Reading the feeds can take some minutes, and goes on if you leave." />
      </Notice>
    );
  }
  return (
    <>
      {overview.failure && <Notice tone="bad" text={overview.failure} />}
      {overview.has_sources && isEmpty && !overview.has_interests && <Notice tone="warn" text={NO_TASTE} />}
      {overview.enabled && !overview.scheduled && <Notice text={NOT_SCHEDULED} />}
    </>
  );
}

function Picks({ digest, onChange }: { digest: Digest; onChange: () => void }) {
  const picks = digest.sections.flatMap((section) => section.picks).filter((pick) => pick.picked).length;
  const judged = digest.judge ? `, judged by ${digest.judge}` : "";
  const failed = digest.coverage.filter((line) => line.failed);
  const read = digest.coverage.filter((line) => !line.failed);
  return (
    <>
      <div>
        <p>
          {counted(picks, "pick")} from {counted(digest.candidates, "new paper")}
          {judged}. {digest.private && <Badge icon={Lock}>Private</Badge>}
        </p>
        {read.map(({ text }) => (
          <p key={text} class="soft">
            {text}
          </p>
        ))}
      </div>
      {failed.map(({ text }) => (
        <Notice key={text} tone="bad" text={text} />
      ))}
      {digest.notices.map((text) => (
        <Notice key={text} tone="neutral" text={text} />
      ))}
      <Alerts digest={digest} />
      {digest.sections.map((section) => (
        <section key={section.name} class="stack digest-section">
          <h2 class="caption">{section.name}</h2>
          {section.picks.map((pick) => (
            <PickCard key={pick.id} pick={pick} onChange={onChange} />
          ))}
        </section>
      ))}
      <WhyNot />
    </>
  );
}

function Alerts({ digest: { alerts } }: { digest: Digest }) {
  if (!alerts.length) return null;
  return (
    <section class="stack digest-section">
      <h2 class="caption">Alerts</h2>
      {alerts.map(({ id, kind, doc_id, title, message }) => (
        <p key={id} class="card">
          <Badge tone={kind === "retracted" ? "bad" : "warn"}>{kind}</Badge>{" "}
          <a href={readerHref({ doc: doc_id })}>{title}</a>. {message}
        </p>
      ))}
    </section>
  );
}
