// One question with its answer.
import { get, post } from "../api.js";
import { button, h, icon, iconButton, joined, pageName } from "../dom.js";
import { hitEntry, openReader } from "../reader.js";
import { refreshStatus, status } from "../status.js";
import { badge, copy, notice, whereBadge } from "../widgets.js";

const SETUP = "For answers, install Ollama and run `ollama pull qwen3:8b`, or set a cloud key such as `ANTHROPIC_API_KEY`.";

export const activityList = (steps) => h("ul.activity", steps.map((step) => h("li", icon("done"), h("span.clip", step))));

export function turnOf(turn, conversationId, { refresh, ask }) {
  const cited = ({ target }) => turn.citations.find(({ id }) => id === target.closest("[data-cite]")?.dataset.cite);
  const answer = h(".prose", { html: turn.html, onclick: (event) => cited(event) && openReader(cited(event)) });
  const retry = button("Try again", () => ask(turn.question), ".link");
  return h("article.turn.stack",
    h("p.question", turn.question),
    turn.activity.length && activityList(turn.activity),
    turn.answer === null ? notice(turn.error ?? "The answer was interrupted.", "bad", " ", retry) : answer,
    turn.drafts.length && h(".row", turn.drafts.map(({ key, value }) =>
      h("a.button", { href: `#/drafts/${key}/${encodeURIComponent(value)}` }, icon("drafts"), `Open ${value}`))),
    turn.confirmations.map((asked) => confirmation(asked, conversationId, refresh)),
    turn.citations.length && h("ul.sources", { ariaLabel: "Sources" }, turn.citations.map(source)),
    turn.notices.map((text) => notice(text, "warn")),
    turn.answer !== null && h(".row.soft", whereBadge(turn.local), h("span.grow.clip", turn.served ?? turn.model),
      iconButton("copy", "Copy as Markdown", () => copy(turn.markdown))));
}

function source(citation) {
  const meaning = citation.verified ? "Its quotations and numbers are in the passage" : "Not verified";
  return h("li", h(`span.cite.${citation.verified ? "verified" : "doubted"}`, { title: meaning }, citation.id.slice(1)),
    h("span", button(joined(citation.title, pageName(citation)), () => openReader(citation), ".link"),
      !citation.verified && h("span.missing", ` Not in the passage: ${citation.missing.join(", ")}`)));
}

function confirmation({ request, description, state }, conversationId, refresh) {
  const decide = (confirmed) => async () => {
    await post(`conversations/${conversationId}/requests/${request.id}`, { confirmed });
    await Promise.all([refresh(), refreshStatus()]);
  };
  const outcome = status.requests.find(({ id }) => id === request.id);
  return h(".card.stack", h("p", description), h(".row", state === "asked"
    ? [button("Confirm", decide(true), ".primary"), button("Decline", decide(false))]
    : [state === "confirmed" ? badge("Confirmed", "good") : badge("Declined"), h("span.soft", outcome?.message)]));
}

/** What stands in for a turn that left nothing: the reason, and the way on. */
export async function setbackOf({ kind, question, message, local_model }, askWith) {
  if (kind === "stopped") return h("p.soft", "Stopped. Nothing of that turn was kept.");
  const hits = kind === "unreachable" ? (await get("search", { q: question.slice(0, 1000) + " " })).slice(0, 5) : [];
  return h(".stack", { role: "alert" },
    notice(kind === "unreachable" ? `${message} ${SETUP}` : message, kind === "failed" ? "bad" : "warn"),
    kind === "withheld" && (local_model ? h(".row", button([icon("home"), `Ask ${local_model} instead`], () => askWith(local_model), ".primary"))
      : h("p.soft", "A local model could answer this, but none is running.")),
    hits.length && [h("h2.caption", "The best passages"), h("ul.list", hits.map(hitEntry))]);
}
