import { useId, useState } from "preact/hooks";
import { api } from "../lib/api";
import { useDebounced, useLibraryLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { statusFilters } from "../library/labels";
import { Select } from "../ui/Field";
import { useTypedParam } from "./useTypedParam";
import { usableYear, YearInput } from "./YearInput";

const FILTERS = ["kind", "author", "year", "tag", "status", "folder", "visibility"];
const KINDS = {
  "": "Everything",
  paper: "Papers",
  note: "Notes",
  highlight: "Highlights",
  figure: "Figures",
  digest: "Digests",
  conversation: "Conversations",
};
const VISIBILITIES = { "": "Any privacy", public: "Public", private: "Private" };

export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, ""]));
export const hasFilters = (params: URLSearchParams) => FILTERS.some((name) => params.get(name));

/** The filters of the URL, as the server takes them. */
export function filtersOf(params: URLSearchParams): Record<string, string> {
  const given = Object.fromEntries(FILTERS.map((name) => [name, params.get(name)?.trim() ?? ""]));
  return { ...given, year: usableYear(given.year ?? "") };
}

/** A filter that offers the library's most used values once it has had the focus. */
function SuggestingFilter({ name, label }: { name: string; label: string }) {
  const listId = useId();
  const [value, type] = useTypedParam(name);
  const [isWanted, setWanted] = useState(false);
  const typed = useDebounced(value, 150);
  const { data: offered = [] } = useLibraryLoad(
    async (signal) => (isWanted ? api.get<{ value: string }[]>(`facets/${name}`, { typed }, signal) : []),
    [typed, isWanted],
  );
  return (
    <>
      <input
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        list={listId}
        value={value}
        onFocus={() => setWanted(true)}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <datalist id={listId}>
        {offered.map((option) => (
          <option key={option.value} value={option.value} />
        ))}
      </datalist>
    </>
  );
}

export function SearchFilters() {
  const { params, setParams } = useRoute();
  const [year, typeYear] = useTypedParam("year");
  const [folder, typeFolder] = useTypedParam("folder");
  const status = params.get("status") ?? "";
  return (
    <div class="row search-filters">
      <Select label="Kind" options={KINDS} value={params.get("kind") ?? ""} onChange={(kind) => setParams({ kind })} />
      <SuggestingFilter name="author" label="Author" />
      <YearInput value={year} onInput={typeYear} />
      <SuggestingFilter name="tag" label="Tag" />
      <Select
        label="Status"
        options={statusFilters(status)}
        value={status}
        onChange={(next) => setParams({ status: next })}
      />
      <input
        aria-label="Folder"
        placeholder="Folder"
        autocomplete="off"
        value={folder}
        onInput={(event) => typeFolder(event.currentTarget.value)}
      />
      <Select
        label="Visibility"
        options={VISIBILITIES}
        value={params.get("visibility") ?? ""}
        onChange={(visibility) => setParams({ visibility })}
      />
    </div>
  );
}
