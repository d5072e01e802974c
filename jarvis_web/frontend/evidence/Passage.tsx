// A passage as the library holds it, where a line that begins with a bar is a table's row.

type Block = { prose: string } | { rows: string[][] };

const RULE = /^[|:\s-]+$/;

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
function Words({ text }: { text: string }) {
  const pieces = text.split(/\^([−–-]?\d+(?:[,–-]\d+)*)/);
  return <>{pieces.map((piece, index) => (index % 2 ? <sup key={index}>{piece}</sup> : piece))}</>;
}

function Rows({ rows }: { rows: string[][] }) {
  return (
    <table class="evidence-rows">
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>
                <Words text={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Passage({ text }: { text: string }) {
  return (
    <div class="evidence-passage">
      {blocksOf(text).map((block, index) =>
        "rows" in block ? (
          <Rows key={index} rows={block.rows} />
        ) : (
          <p key={index}>
            <Words text={block.prose} />
          </p>
        ),
      )}
    </div>
  );
}
