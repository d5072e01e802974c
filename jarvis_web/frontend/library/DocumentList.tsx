import { ArrowDownWideNarrow, ArrowUpNarrowWide, SearchX } from "lucide";
import { useState } from "preact/hooks";
import { counted } from "../lib/format";
import { usePlace, useRoute } from "../lib/router";
import { Button, IconButton } from "../ui/Button";
import { Select } from "../ui/Field";
import { Empty, Notice, Working } from "../ui/States";
import { AttachDialog } from "./AttachDialog";
import { DocumentRow } from "./DocumentRow";
import { ExportMenu } from "./ExportMenu";
import { filterQuery, hasFilters, NO_FILTERS, orderOf, SORTS, usualOrder } from "./filters";
import { SelectionActions } from "./SelectionActions";
import type { ListedDocument } from "./types";
import { usePages } from "./usePages";
import { useSelection } from "./useSelection";
import { type RowRange, VirtualList } from "./VirtualList";

interface DocumentListProps {
  /** Without one, every kind is listed. */
  kind: string | undefined;
  showRecord: (docId: string) => void;
}

export function DocumentList({ kind, showRecord }: DocumentListProps) {
  const { params, setParams } = useRoute();
  const opened = usePlace()?.doc;
  const order = orderOf(params);
  const [range, setRange] = useState<RowRange>({ first: 0, last: 30 });
  const filters = { ...filterQuery(params), kind };
  const list = usePages({ ...filters, ...order }, range.first, range.last);
  const selection = useSelection(filters, order);
  const ticked = selection.ids.size;
  const [attaching, setAttaching] = useState<{ paper: ListedDocument; file: File }>();
  const noun = kind ?? "document";

  function row(index: number, isStop: boolean) {
    const found = list.at(index);
    if (!found) return null;
    return (
      <DocumentRow
        found={found}
        sort={order.sort}
        isOpen={found.doc_id === opened}
        isStop={isStop}
        isTicked={selection.ids.has(found.doc_id)}
        tick={(isTicked, isRange) => selection.tick(found.doc_id, isTicked, isRange)}
        showRecord={showRecord}
        attach={(file) => setAttaching({ paper: found, file })}
      />
    );
  }

  return (
    <>
      <div class="row library-summary">
        <label class="library-tick">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={ticked > 0 && ticked >= list.total}
            indeterminate={ticked > 0 && ticked < list.total}
            disabled={!list.total}
            onChange={(event) => (event.currentTarget.checked ? selection.tickAll() : selection.clear())}
          />
        </label>
        <span class="soft grow" role="status">
          {ticked ? `${ticked.toLocaleString()} selected` : list.key && counted(list.total, noun)}
        </span>
        {ticked ? (
          <SelectionActions selection={selection} />
        ) : (
          <>
            <ExportMenu query={filters} />
            <SortControls />
          </>
        )}
      </div>
      {list.error && (
        <div class="library-notices">
          <Notice tone="bad" text={list.error}>
            <Button small onClick={list.retry}>
              Try again
            </Button>
          </Notice>
        </div>
      )}
      {!list.key && !list.error && <Working />}
      {list.key && !list.total && (
        <Empty icon={SearchX} title={`No ${noun}s here`} text="Try another tab, or fewer filters.">
          {hasFilters(params) && <Button onClick={() => setParams(NO_FILTERS)}>Clear the filters</Button>}
        </Empty>
      )}
      <VirtualList
        label="Documents"
        total={list.total}
        isBusy={list.isStale}
        range={range}
        onRange={setRange}
        resetKey={list.key}
        row={row}
      />
      {attaching && (
        <AttachDialog paper={attaching.paper} dropped={attaching.file} onClose={() => setAttaching(undefined)} />
      )}
    </>
  );
}

function SortControls() {
  const { params, setParams } = useRoute();
  const { sort, descending } = orderOf(params);
  return (
    <>
      <span class="soft" aria-hidden="true">
        Sort by
      </span>
      <Select label="Sort by" value={sort} options={SORTS} onChange={(next) => setParams({ ...usualOrder(next) })} />
      <IconButton
        small
        icon={descending ? ArrowDownWideNarrow : ArrowUpNarrowWide}
        label={descending ? "Descending: reverse the order" : "Ascending: reverse the order"}
        onClick={() => setParams({ descending: !descending })}
      />
    </>
  );
}
