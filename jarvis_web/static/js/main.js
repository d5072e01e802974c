// The rail and the routes. A view is made once and then only hidden, so it keeps what was typed in it.
import { takeToken } from "./api.js";
import { chatView } from "./chat/view.js";
import { digestView } from "./digest.js";
import { h, icon, replace } from "./dom.js";
import { draftsView } from "./drafts/view.js";
import { libraryView } from "./library.js";
import { closeReader } from "./reader.js";
import { searchView } from "./search.js";
import { settingsView } from "./settings.js";
import { refreshStatus } from "./status.js";
import { empty, toast } from "./widgets.js";

const MAKERS = { search: searchView, library: libraryView, digest: digestView, chat: chatView, drafts: draftsView, settings: settingsView };
const main = document.getElementById("main");
const label = (name) => name[0].toUpperCase() + name.slice(1);
const links = Object.fromEntries(Object.keys(MAKERS).map((name) => [name, h("a", { href: `#/${name}` }, icon(name), label(name))]));
const views = {};

function route() {
  if (takeToken()) return location.reload();
  const [typed, ...parts] = location.hash.slice(2).split("/").map(decodeURIComponent);
  const name = Object.hasOwn(MAKERS, typed) ? typed : "search";
  if (!links[name].ariaCurrent) closeReader();
  views[name] ??= MAKERS[name]();
  if (!views[name].element.isConnected) main.append(views[name].element);
  for (const [other, view] of Object.entries(views)) view.element.hidden = other !== name;
  for (const [other, link] of Object.entries(links)) link.ariaCurrent = other === name ? "page" : null;
  links[name].href = ["#", name, ...parts.map(encodeURIComponent)].join("/");
  document.title = `${label(name)} · Jarvis`;
  views[name].element.classList.remove("side-open");
  return views[name].show(...parts);
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason?.constructor === Error) event.preventDefault();
  toast(event.reason?.message ?? "Something went wrong.");
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  links.search.ariaCurrent ? views.search.show() : links.search.click();
});

takeToken();
document.getElementById("rail").append(...Object.values(links));
try {
  await refreshStatus();
  addEventListener("hashchange", route);
  route();
} catch (error) {
  addEventListener("hashchange", () => takeToken() && location.reload());
  replace(main, h("h1.unseen", "Jarvis"), empty("lock", error.status === 401 ? "Not signed in" : "Jarvis cannot start", error.message));
}
