import { House } from "lucide";
import { api } from "../lib/api";
import { counted, joined, moment } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { href, useRoute } from "../lib/router";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Empty, ErrorState, Notice, Working } from "../ui/States";

interface Call {
  at: string;
  model: string;
  host: string;
  purpose: string;
  conversation: string | null;
  notices: string[];
  documents: { title: string }[];
}

interface Ledger {
  total: number;
  size: number;
  calls: Call[];
}

export function LedgerPage() {
  const { params, setParams, active } = useRoute();
  const page = Math.max(Math.trunc(Number(params.get("part"))) || 1, 1);
  const { data, error, reload } = useLoad((signal) => api.get<Ledger>("ledger", { page }, signal), [page, active]);
  if (error) return <ErrorState error={error} retry={reload} />;
  if (!data) return <Working />;
  if (!data.total) {
    const about = "Every call to a cloud model is listed here, with the documents that went with it.";
    return <Empty icon={House} title="No cloud model has been called" text={about} />;
  }
  const pages = Math.ceil(data.total / data.size);
  return (
    <>
      <p class="soft">{counted(data.total, "call")} to cloud models, latest first.</p>
      <ul class="card list settings-ledger">
        {data.calls.map((call, index) => (
          <CallRow key={`${page} ${index}`} call={call} />
        ))}
      </ul>
      {pages > 1 && (
        <nav class="row" aria-label="Pages of the ledger">
          <Button aria-disabled={page <= 1} onClick={() => page > 1 && setParams({ part: page - 1 })}>
            Later
          </Button>
          <span class="soft">
            Page {page} of {pages}
          </span>
          <Button aria-disabled={page >= pages} onClick={() => page < pages && setParams({ part: page + 1 })}>
            Earlier
          </Button>
        </nav>
      )}
    </>
  );
}

function CallRow({ call }: { call: Call }) {
  const { documents, conversation } = call;
  return (
    <li>
      <div class="row">
        <b class="grow">{call.model}</b>
        <Badge tone="neutral">{call.purpose}</Badge>
      </div>
      <p class="soft">
        {joined(call.at && moment(call.at), call.host, !documents.length && "no documents")}
        {conversation && " · "}
        {conversation && <a href={href("chat", [conversation])}>conversation</a>}
      </p>
      {call.notices.map((text) => (
        <Notice key={text} tone="warn" text={text} />
      ))}
      {documents.length > 0 && (
        <details>
          <summary>{counted(documents.length, "document")}</summary>
          <ul class="soft">
            {documents.map(({ title }, index) => (
              <li key={index}>{title}</li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}
