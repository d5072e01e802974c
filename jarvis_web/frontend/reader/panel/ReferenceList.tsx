import { useState } from "preact/hooks";
import { counted } from "../../lib/format";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Field";
import { ReferenceEntry } from "../citations/ReferenceEntry";
import { squash } from "../text/matching";
import type { Reading, Reference } from "../types";
import { Nothing, WhenLoaded } from "./WhenLoaded";

const SHOWN_AT_ONCE = 200;

export function ReferenceList({ reading }: { reading: Reading }) {
  return (
    <WhenLoaded of={reading.references}>
      {({ references, unread }) =>
        references.length ? (
          <FilteredList reading={reading} references={references} />
        ) : (
          <Nothing text={unread ?? "No list of references was found."} />
        )
      }
    </WhenLoaded>
  );
}

function FilteredList({ reading, references }: { reading: Reading; references: Reference[] }) {
  const [typed, setTyped] = useState("");
  const [onlyHeld, setOnlyHeld] = useState(false);
  const [limit, setLimit] = useState(SHOWN_AT_ONCE);
  const held = references.filter((reference) => reference.doc_id);
  const words = typed.split(/\s+/).map(squash).filter(Boolean);
  const matches = ({ number, text }: Reference) =>
    words.every((word) => squash(`${number ?? ""} ${text}`).includes(word));
  const shown = (onlyHeld ? held : references).filter(matches);
  return (
    <>
      <div class="reader-filter stack">
        <input
          aria-label="Filter the references"
          placeholder={`Filter ${counted(references.length, "reference")}`}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        {held.length > 0 && (
          <Checkbox label={`In the library (${held.length})`} checked={onlyHeld} onChange={setOnlyHeld} />
        )}
      </div>
      {!shown.length && <Nothing text="No reference has those words." />}
      <ul class="list">
        {shown.slice(0, limit).map((reference) => (
          <ReferenceEntry key={reference.position} reading={reading} reference={reference} withMentions />
        ))}
      </ul>
      {shown.length > limit && <Button onClick={() => setLimit(limit + SHOWN_AT_ONCE)}>Show more</Button>}
    </>
  );
}
