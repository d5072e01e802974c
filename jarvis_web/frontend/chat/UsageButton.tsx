import { useState } from "preact/hooks";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import type { Usage } from "./types";

const dollars = (cost: number) => `$${cost.toFixed(4)}`;

function total(used: Usage[]): string {
  if (used.some(({ cost }) => cost !== null)) return dollars(used.reduce((sum, { cost }) => sum + (cost ?? 0), 0));
  const tokens = used.reduce((sum, usage) => sum + usage.input_tokens + usage.output_tokens, 0);
  return counted(tokens, "token");
}

function details({ input_tokens, cached_tokens, output_tokens, cost }: Usage): string {
  const price = cost === null ? "no cost reported" : dollars(cost);
  const read = `${counted(input_tokens, "token")} in (${cached_tokens.toLocaleString()} cached)`;
  return `${read}, ${output_tokens.toLocaleString()} out, ${price}`;
}

export function UsageButton({ usage }: { usage: Record<string, Usage> }) {
  const [open, setOpen] = useState(false);
  const used = Object.values(usage);
  if (!used.length) return null;
  return (
    <>
      <Button variant="quiet" title="Usage by model" onClick={() => setOpen(true)}>
        {total(used)}
      </Button>
      {open && (
        <Dialog title="Usage" onClose={() => setOpen(false)}>
          {Object.entries(usage).map(([spec, ofModel]) => (
            <div key={spec}>
              <b>{spec}</b>
              <p class="soft">{details(ofModel)}</p>
            </div>
          ))}
        </Dialog>
      )}
    </>
  );
}
