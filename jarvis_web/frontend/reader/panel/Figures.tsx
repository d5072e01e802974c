import { Copy } from "lucide";
import { api } from "../../lib/api";
import { pageName } from "../../lib/format";
import { useLibraryLoad } from "../../lib/hooks";
import { copy } from "../../lib/toasts";
import { IconButton } from "../../ui/Button";
import { printedPage, type Reading } from "../types";
import { Nothing, WhenLoaded } from "./WhenLoaded";

interface Figure {
  label: string;
  caption: string;
  page: number;
  box: number[] | null;
  rows: string[][];
}

export function Figures({ reading: { opening, goTo } }: { reading: Reading }) {
  const path = `reader/${opening.doc_id}/figures`;
  const found = useLibraryLoad((signal) => api.get<{ figures: Figure[]; unread: string | null }>(path, {}, signal), []);
  return (
    <WhenLoaded of={found}>
      {({ figures, unread }) => (
        <>
          {!figures.length && <Nothing text={unread ?? "No figure or table with a caption was found."} />}
          <ul class="list">
            {figures.map(({ label, caption, page, box, rows }, index) => (
              <li key={index} class="reader-figure">
                <button
                  type="button"
                  class="entry"
                  onClick={() => goTo({ page, passage: `${label} ${caption}`, points: box })}
                >
                  <span>
                    <b>{label}</b> <span class="soft">{pageName(printedPage(opening, page))}</span>
                  </span>
                  <span class="abridged">{caption}</span>
                </button>
                {rows.length > 0 && (
                  <IconButton
                    small
                    icon={Copy}
                    label={`Copy the cells of ${label}`}
                    onClick={() => copy(asCells(rows))}
                  />
                )}
              </li>
            ))}
          </ul>
        </>
      )}
    </WhenLoaded>
  );
}

/** Text that pastes into a spreadsheet as cells, none of which it takes for a formula. */
function asCells(rows: string[][]): string {
  const asText = (cell: string) => (/^[=+\-@"]/.test(cell) && !/^[+-][\d.,]+$/.test(cell) ? `'${cell}` : cell);
  const line = (row: string[]) => row.map((cell) => asText(cell.replace(/\s+/g, " ").trim())).join("\t");
  return rows.map(line).join("\n");
}
