import { ArrowDownWideNarrow, ArrowUpNarrowWide, SearchX } from "lucide";
import { useState } from "preact/hooks";
import { counted } from "../lib/format";
import { usePlace, useRoute } from "../lib/router";
import { Button, IconButton } from "../ui/Button";
import { Select } from "../ui/Field";
import { Empty, Notice, Working } from "../ui/States";
import { DocumentRow } from "./DocumentRow";
import { ExportMenu } from "./ExportMenu";
import { filterQuery, hasFilters, NO_FILTERS, orderOf, SORTS, usualOrder } from "./filters";
import { usePages } from "./usePages";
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
  const list = usePages({ ...filterQuery(params), ...order, kind }, range.first, range.last);
  const noun = kind ?? "document";

  function row(index: number, isStop: boolean) {
    const found = list.at(index);
    if (!found) return null;
    const isOpen = found.doc_id === opened;
    return <DocumentRow found={found} sort={order.sort} isOpen={isOpen} isStop={isStop} showRecord={showRecord} />;
  }

  return (
    <>
      <div class="row library-summary">
        <span class="soft grow" role="status">
          {list.key && counted(list.total, noun)}
        </span>
        <ExportMenu query={{ ...filterQuery(params), kind }} />
        <SortControls />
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
