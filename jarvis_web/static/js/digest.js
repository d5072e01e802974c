import { get, latest, post } from "./api.js";
import { button, counted, h, icon, iconButton, joined, replace } from "./dom.js";
import { openReader } from "./reader.js";
import { events, failuresOf, follow, status } from "./status.js";
import { badge, byline, empty, notice, select, working } from "./widgets.js";

const SETUP = "Name a source with `jarvis-pipeline config set arxiv_categories cs.LG`. Each week, Jarvis then reads every new preprint there and picks those closest to your library.";

export function digestView() {
  let name = "";
  let shown = "";
  let timer;
  const column = h(".column.stack");
  const element = h("section", column);

  const refresh = latest(async () => {
    const digest = await get("digest", { name });
    clearTimeout(timer);
    if (digest.running) timer = setTimeout(refresh, 1500);
    if (shown === (shown = JSON.stringify([digest, status.failures]))) return;
    const write = digest.running ? working("Writing a digest…")
      : digest.has_sources && button("Write one now", () => post("digest").then(refresh), digest.name ? "" : ".primary");
    if (!digest.name) {
      const text = digest.has_sources ? "Set `digest.enabled` and run `jarvis-pipeline up` to get one each week." : SETUP;
      return replace(column, h("h1", "Digest"), failuresOf("digest"), empty("digest", "No digest yet", text, write));
    }
    const dates = select({ ariaLabel: "Date", onchange: () => (location.hash = `#/digest/${dates.value}`) },
      Object.fromEntries(digest.names.map((one) => [one, one])));
    dates.value = digest.name;
    const picks = digest.sections.flatMap((section) => section.picks).length;
    replace(column,
      h(".row", h("h1.grow", "Digest"), dates, write),
      failuresOf("digest"),
      h("",
        h("p.row", `${counted(picks, "pick")} from ${counted(digest.candidates, "new preprint")}${digest.judge ? `, judged by ${digest.judge}` : ""}.`,
          digest.private && badge("Private", "", "lock")),
        digest.coverage.filter(({ failed }) => !failed).map(({ text }) => h("p.soft", text))),
      digest.coverage.filter(({ failed }) => failed).map(({ text }) => notice(text, "bad")),
      digest.notices.map((text) => notice(text, "warn")),
      digest.sections.map((section) => [h("h2.caption", section.name), section.picks.map((pick) => card(pick, refresh))]));
  });

  events.addEventListener("status", () => element.hidden || refresh());
  return { element, show: (wanted = "") => ((name = wanted), refresh()) };
}

function card(pick, refresh) {
  const thumb = (rating, label) => iconButton(rating, label,
    () => follow(post("ratings", { paper: pick.id, rating: pick.rating === rating ? "none" : rating })).then(refresh),
    { ariaPressed: pick.rating === rating });
  const near = pick.closest;
  const held = pick.doc_id ? button([icon("done"), "In your library"], () => openReader({ doc_id: pick.doc_id }), ".quiet")
    : pick.adding ? working("Adding…")
    : button([icon("plus"), "Add to library"], () => follow(post("documents", { target: pick.id })).then(refresh));
  return h("article.card.stack.pick",
    h("header", h("h3.title.grow", h("a", { href: pick.url, target: "_blank" }, pick.title)), pick.score && badge(`${pick.score}/10`)),
    h("p.soft", joined(byline(pick), `${pick.server} ${pick.id}`, pick.track)),
    pick.summary ? h("p", pick.summary) : h("p.abridged", pick.abstract),
    pick.matters && h("p", h("b", "Why it matters: "), pick.matters),
    pick.weak && notice("The judge finds its claims weak or inflated.", "warn"),
    pick.followed.length && h("p.soft", `You follow ${pick.followed.join(", ")}.`),
    near && h("p.soft", `Closest to ${pick.closest_label} `,
      near.doc_id ? button(near.title, () => openReader({ doc_id: near.doc_id }, near.quote ? "Highlights" : "Read"), ".link") : near.title,
      near.quote && `: “${near.quote}”`),
    pick.abstract && h("details", h("summary", "Abstract"), h("p", pick.abstract)),
    h(".row", thumb("up", "More like this"), thumb("down", "Less like this"), h("span.grow"), held));
}
