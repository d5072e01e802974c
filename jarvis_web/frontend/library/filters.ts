// The filters and the order of the list, which live in the URL.
import type { Query } from "../lib/api";
import { usableYear } from "../search/YearInput";

export const KINDS: Record<string, string> = { paper: "Papers", note: "Notes", digest: "Digests" };
export const SORTS: Record<string, string> = {
  title: "Title",
  author: "First author",
  year: "Year",
  venue: "Venue",
  added: "Date added",
};
export const STATES = { "": "Any state", complete: "Complete", keyword: "Waiting", failed: "Failed" };
export const VISIBILITIES = { "": "Public and private", public: "Public", private: "Private" };

export interface Facet {
  /** Its name in the URL and on the server. */
  name: string;
  label: string;
  plural: string;
  /** Whether several values can be picked at once. */
  many?: boolean;
}

export const FACETS: Facet[] = [
  { name: "status", label: "Status", plural: "Statuses" },
  { name: "tag", label: "Tag", plural: "Tags", many: true },
  { name: "author", label: "Author", plural: "Authors" },
  { name: "collection", label: "Collection", plural: "Collections" },
  { name: "category", label: "Category", plural: "Categories" },
];

const FILTER_NAMES = ["q", "year", "state", "visibility", ...FACETS.map(({ name }) => name)];
export const NO_FILTERS: Query = Object.fromEntries(FILTER_NAMES.map((name) => [name, null]));
export const hasFilters = (params: URLSearchParams) => FILTER_NAMES.some((name) => params.get(name));

/** The filters as the server takes them. */
export function filterQuery(params: URLSearchParams): Query {
  const collection = params.get("collection");
  const given = Object.fromEntries(FILTER_NAMES.map((name) => [name, params.getAll(name)]));
  return {
    ...given,
    year: usableYear(params.get("year") ?? ""),
    collection: null,
    where: collection && `collection=${collection}`,
  };
}

export interface Order {
  sort: string;
  descending: boolean;
}

export function orderOf(params: URLSearchParams): Order {
  const sort = params.get("sort") ?? "";
  return { sort: Object.hasOwn(SORTS, sort) ? sort : "title", descending: params.has("descending") };
}

/** Dates are first shown latest first, and names from A. */
export const usualOrder = (sort: string): Order => ({ sort, descending: sort === "year" || sort === "added" });

/** The parameters that pick a value, or that drop it if it is picked. */
export function toggled(params: URLSearchParams, { name, many }: Facet, value: string): Query {
  const picked = params.getAll(name);
  if (picked.includes(value)) return { [name]: picked.filter((other) => other !== value) };
  return { [name]: many ? [...picked, value] : value };
}
