import { X } from "lucide";
import { useRoute } from "../lib/router";
import { useTypedParam } from "../search/useTypedParam";
import { YearInput } from "../search/YearInput";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { FACETS, hasFilters, NO_FILTERS, STATES, toggled, VISIBILITIES } from "./filters";

/** With a `lead`, that text stands in place of the filters that only a list of documents has. */
export function FilterBar({ lead }: { lead?: string }) {
  const { params, setParams } = useRoute();
  const [words, typeWords] = useTypedParam("q");
  const [year, typeYear] = useTypedParam("year");
  const given = (name: string) => params.get(name) ?? "";
  return (
    <search class="row library-filters" aria-label="Filters">
      {lead ? (
        <span class="soft">{lead}</span>
      ) : (
        <input
          type="search"
          class="grow"
          aria-label="Title, author or DOI"
          placeholder="Title, author or DOI"
          autocomplete="off"
          value={words}
          onInput={(event) => typeWords(event.currentTarget.value)}
        />
      )}
      <YearInput value={year} onInput={typeYear} />
      <Select
        label="Privacy"
        value={given("visibility")}
        options={VISIBILITIES}
        onChange={(visibility) => setParams({ visibility })}
      />
      {!lead && (
        <Select label="State" value={given("state")} options={STATES} onChange={(state) => setParams({ state })} />
      )}
      {FACETS.flatMap((facet) =>
        params.getAll(facet.name).map((value) => (
          <Button
            key={facet.name + value}
            small
            class="library-chip"
            title="Drop this filter"
            onClick={() => setParams(toggled(params, facet, value))}
          >
            <span class="clip">
              {facet.label}: {value}
            </span>
            <Icon of={X} label="Drop this filter" />
          </Button>
        )),
      )}
      {hasFilters(params) && (
        <Button small variant="quiet" onClick={() => setParams(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </search>
  );
}
