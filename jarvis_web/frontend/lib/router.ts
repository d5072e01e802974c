// Every place has a URL: `#/VIEW/PART…?PARAMS`. The reader's parameters ride along with those of any view.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Query, queryString } from "./api";
import { Store, useStore } from "./store";
import { takeToken } from "./token";

export const VIEWS = ["search", "library", "evidence", "digest", "alerts", "chat", "drafts", "settings"] as const;
export type ViewName = (typeof VIEWS)[number];

/** Where a view is. */
export interface Route {
  view: ViewName;
  parts: string[];
  params: URLSearchParams;
}

/** Where the reader is. */
export interface Place {
  doc: string;
  /** The PDF's page, counted from 1. */
  page?: number | null;
  /** The text to mark. */
  passage?: string | null;
  /** The page that holds the passage, once the reader has scrolled away from it. */
  passage_page?: number | null;
  /** A heading or block of a note to scroll to. */
  anchor?: string | null;
  /** The copy of the document that holds the passage. */
  source?: string | null;
  /** The open tab of the reader's side panel. */
  panel?: string | null;
}

interface HistoryOptions {
  /** Whether to replace the present entry of the history, as typing and scrolling should. */
  replace?: boolean;
}

const PLACE_PARAMS = ["doc", "page", "passage", "passage_page", "anchor", "source", "panel"] as const;
// Safari refuses more than 100 changes of the URL in 10 seconds.
const REPLACE_MILLISECONDS = 120;

export const currentRoute = new Store<Route>({ view: "search", parts: [], params: new URLSearchParams() });
export const currentPlace = new Store<Place | null>(null);
/** The last route of each view that has been opened. A hidden view stays there. */
export const lastRoutes = new Store<Partial<Record<ViewName, Route>>>({});
/** Counts the jumps of the reader: `openReader`, links, Back and Forward, but not `updatePlace`. */
export const readerJumps = new Store(0);
export const ViewContext = createContext<ViewName | null>(null);
let pendingReplace: number | undefined;
let lastReplace = 0;

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

const pageNumber = (typed?: string | null) => (/^[1-9]\d{0,6}$/.test(typed ?? "") ? Number(typed) : null);

function parse(hash: string): { route: Route; place: Place | null } {
  const [path = "", ...rest] = hash.replace(/^#\/?/, "").split("?");
  const [name, ...parts] = path.split("/").filter(Boolean).map(decoded);
  const params = new URLSearchParams(rest.join("?"));
  const [doc, page, passage, passagePage, anchor, source, panel] = PLACE_PARAMS.map((key) => params.get(key));
  for (const key of PLACE_PARAMS) params.delete(key);
  const pages = { page: pageNumber(page), passage_page: pageNumber(passagePage) };
  const view = VIEWS.find((known) => known === name);
  return {
    route: { view: view ?? "search", parts: view ? parts : [], params },
    place: doc ? { doc, ...pages, passage, anchor, source, panel } : null,
  };
}

export function urlOf(route: Route, place: Place | null = null): string {
  const path = ["#", route.view, ...route.parts.map(encodeURIComponent)].join("/");
  const query: Query = {};
  for (const key of route.params.keys()) query[key] = route.params.getAll(key);
  for (const key of PLACE_PARAMS) query[key] = place?.[key];
  return path + queryString(query);
}

/** The URL of a view, such as `href("chat", [id])` or `href("library", [], { tag })`. */
export function href(view: ViewName, parts: string[] = [], query: Query = {}): string {
  return urlOf({ view, parts, params: new URLSearchParams(queryString(query)) });
}

/** The URL of the present view with the reader at this place. */
export const readerHref = (place: Place) => urlOf(currentRoute.value, place);

function show(hash: string): void {
  const { route, place } = parse(hash);
  const last = lastRoutes.value[route.view];
  // An unchanged route or place keeps its identity, so that it can be a hook's dependency.
  const kept = last && urlOf(last) === urlOf(route) ? last : route;
  if (kept !== last) lastRoutes.set({ ...lastRoutes.value, [route.view]: kept });
  currentRoute.set(kept);
  if (JSON.stringify(place) !== JSON.stringify(currentPlace.value)) currentPlace.set(place);
}

const shownUrl = () => urlOf(currentRoute.value, currentPlace.value);

function writeUrl(): void {
  clearTimeout(pendingReplace);
  pendingReplace = undefined;
  lastReplace = performance.now();
  history.replaceState(null, "", shownUrl());
}

function go(hash: string, { replace = false }: HistoryOptions): void {
  if (replace) {
    show(hash);
    const wait = lastReplace + REPLACE_MILLISECONDS - performance.now();
    if (wait > 0) pendingReplace ??= setTimeout(writeUrl, wait);
    else writeUrl();
    return;
  }
  if (pendingReplace) writeUrl();
  const before = shownUrl();
  show(hash);
  if (shownUrl() !== before) history.pushState(null, "", shownUrl());
}

const countJump = () => readerJumps.set(readerJumps.value + 1);

/** Goes to a URL from `href` or `readerHref`. Within one view, an open reader stays open. */
export function navigate(hash: string, options: HistoryOptions = {}): void {
  const { route, place } = parse(hash);
  const staysInView = route.view === currentRoute.value.view;
  go(urlOf(route, place ?? (staysInView ? currentPlace.value : null)), options);
  if (place) countJump();
}

export const openReader = (place: Place, options: HistoryOptions = {}) => navigate(readerHref(place), options);
export const closeReader = () => go(urlOf(currentRoute.value), {});

/** Records where the person has got to in the open document, without a new entry in the history. */
export function updatePlace(changes: Partial<Place>): void {
  if (currentPlace.value) go(readerHref({ ...currentPlace.value, ...changes }), { replace: true });
}

export interface ViewRoute extends Route {
  /** False while the view is hidden behind another. */
  active: boolean;
  /** Sets some parameters and keeps the others. An empty value removes one. */
  setParams(changes: Query, options?: HistoryOptions): void;
  /** Moves within this view. A hidden view moves without being brought forward. */
  go(parts: string[], query?: Query, options?: HistoryOptions): void;
}

function moveView(route: Route, options: HistoryOptions): void {
  if (route.view === currentRoute.value.view) navigate(urlOf(route), options);
  else lastRoutes.set({ ...lastRoutes.value, [route.view]: route });
}

function withChanges(route: Route, changes: Query): Route {
  const params = new URLSearchParams(route.params);
  for (const key of Object.keys(changes)) params.delete(key);
  for (const [key, value] of new URLSearchParams(queryString(changes))) params.append(key, value);
  return { ...route, params };
}

const actions = new Map<ViewName, Pick<ViewRoute, "setParams" | "go">>();

/** The same functions on every call, so that they can be a hook's dependencies. */
function actionsOf(view: ViewName): Pick<ViewRoute, "setParams" | "go"> {
  const known = actions.get(view) ?? {
    setParams: (changes: Query, options: HistoryOptions = {}) =>
      moveView(withChanges(lastRoutes.value[view] ?? currentRoute.value, changes), options),
    go: (parts: string[], query: Query = {}, options: HistoryOptions = {}) =>
      moveView(parse(href(view, parts, query)).route, options),
  };
  actions.set(view, known);
  return known;
}

/** The route of the view that this component is in. Outside any view, that of the view on screen. */
export function useRoute(): ViewRoute {
  const current = useStore(currentRoute);
  const view = useContext(ViewContext) ?? current.view;
  const route = useStore(lastRoutes)[view] ?? current;
  return { ...route, active: view === current.view, ...actionsOf(view) };
}

export const usePlace = () => useStore(currentPlace);

function followAddressBar(): void {
  clearTimeout(pendingReplace);
  pendingReplace = undefined;
  // A restarted server's new link signs this tab in again, and leaves it where it was.
  if (takeToken(location.hash)) {
    show(shownUrl());
    writeUrl();
    return;
  }
  const before = currentPlace.value;
  show(location.hash);
  if (currentPlace.value !== before) countJump();
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#/']") : null;
  const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || event.button);
  if (!link || !isPlain || event.defaultPrevented) return;
  event.preventDefault();
  navigate(link.getAttribute("href") ?? "");
}

export function startRouter(): void {
  followAddressBar();
  addEventListener("popstate", followAddressBar);
  addEventListener("click", followLink);
}
