// A passage as the library holds it, where a line that begins with a bar is a table's row.
import type { VNode } from "preact";

interface PassageProps {
  text: string;
  /** The words to mark. */
  marked: string[];
}

type Block = { prose: string } | { rows: string[][] };

const RULE = /^[|:\s-]+$/;
const RAISED_OR_WORD = /(\^[−–-]?\d+(?:[,–-]\d+)*|[\p{L}\p{N}]+)/u;

function cellsOf(line: string): string[] {
  const inner = line.replace(/^\||\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.replaceAll("\\|", "|").replaceAll("<br>", " ").trim());
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (const line of text.split("\n").map((raw) => raw.trim())) {
    const last = blocks.at(-1);
    if (!line.startsWith("|")) {
      const words = line.replace(/^#{1,6} +(.*?)\.?$/, "$1.");
      if (last && "prose" in last) last.prose += ` ${words}`;
      else if (words) blocks.push({ prose: words });
    } else if (!RULE.test(line)) {
      if (last && "rows" in last) last.rows.push(cellsOf(line));
      else blocks.push({ rows: [cellsOf(line)] });
    }
  }
  return blocks;
}

/** Raised digits, such as an exponent or a citation mark, follow a caret in the library's text. */
function Words({ text, marked }: PassageProps) {
  const pieces = text.split(RAISED_OR_WORD).map((piece, index) => {
    const isToken = index % 2 === 1;
    if (isToken && piece.startsWith("^")) return <sup key={index}>{piece.slice(1)}</sup>;
    return isToken && marked.includes(piece) ? <mark key={index}>{piece}</mark> : piece;
  });
  return <>{withTextJoined(pieces)}</>;
}

/** One node for each run of plain text, since a large table would otherwise have millions. */
function withTextJoined(pieces: (string | VNode)[]): (string | VNode)[] {
  const joined: (string | VNode)[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  return joined;
}

function Rows({ rows, marked }: { rows: string[][]; marked: string[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="evidence-rows-frame" tabIndex={0}>
      <table class="evidence-rows">
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>
                  <Words text={cell} marked={marked} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Passage({ text, marked }: PassageProps) {
  return (
    <div class="evidence-passage">
      {blocksOf(text).map((block, index) =>
        "rows" in block ? (
          <Rows key={index} rows={block.rows} marked={marked} />
        ) : (
          <p key={index}>
            <Words text={block.prose} marked={marked} />
          </p>
        ),
      )}
    </div>
  );
}
