import { MessageSquarePlus, Pencil } from "lucide";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { joined, pageName } from "../../lib/format";
import { openReader } from "../../lib/router";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/States";
import { MarkEditor } from "../marks/MarkEditor";
import type { Imported } from "../marks/useImported";
import { type Mark, YELLOW } from "../marks/useMarks";
import { enclosing } from "../text/boxes";
import type { Reading } from "../types";
import { Nothing, WhenLoaded } from "./WhenLoaded";

const NONE_YET = "None yet. Select some text to highlight it. What you mark in another reader appears after a sync.";
const LOST = "The PDF has changed, and these words were not found in it.";
const PAGE_CORNER = { left: 0.02, top: 0.02, width: 0.03, height: 0.02 };

export function Highlights({ reading }: { reading: Reading }) {
  const { marks, imported, viewing } = reading;
  const [edited, setEdited] = useState<string | null>(null);

  function commentOn(page: number) {
    setEdited(marks.add({ boxes: [{ page, ...PAGE_CORNER }], text: "", comment: "", color: YELLOW }));
  }

  return (
    <WhenLoaded of={imported}>
      {(others) => {
        const all = [...marks.all, ...others].sort((a, b) => (a.page ?? 0) - (b.page ?? 0));
        return (
          <div class="stack">
            {marks.error && <Notice tone="bad" text={marks.error} />}
            {!all.length && <Nothing text={NONE_YET} />}
            <ul class="list">
              {all.map((item, index) =>
                "id" in item ? (
                  <OwnMark
                    key={item.id}
                    reading={reading}
                    mark={item}
                    isEdited={item.id === edited}
                    onEdit={setEdited}
                  />
                ) : (
                  <ImportedHighlight key={index} reading={reading} highlight={item} />
                ),
              )}
            </ul>
            {viewing && (
              <Button variant="quiet" icon={MessageSquarePlus} onClick={() => commentOn(viewing.page)}>
                Comment on this page
              </Button>
            )}
          </div>
        );
      }}
    </WhenLoaded>
  );
}

interface OwnMarkProps {
  reading: Reading;
  mark: Mark;
  isEdited: boolean;
  onEdit: (id: string | null) => void;
}

function OwnMark({ reading, mark, isEdited, onEdit }: OwnMarkProps) {
  const pencil = useRef<HTMLButtonElement>(null);
  const lines = mark.boxes.filter((box) => box.page === mark.page);
  const show = () => reading.goTo({ page: mark.page, box: lines.length ? enclosing(lines) : undefined });

  function close() {
    onEdit(null);
    pencil.current?.focus();
  }

  return (
    <li class="reader-highlight">
      <Entry place={pageName(mark)} text={mark.text} color={mark.color} onClick={show}>
        {!isEdited && mark.comment && <span class="reader-remark">{mark.comment}</span>}
        {mark.state === "lost" && reading.viewing && <span class="reader-lost">{LOST}</span>}
      </Entry>
      <IconButton ref={pencil} small icon={Pencil} label="Edit" onClick={() => onEdit(isEdited ? null : mark.id)} />
      {isEdited && <MarkEditor reading={reading} mark={mark} onClose={close} />}
    </li>
  );
}

function ImportedHighlight({ reading: { opening, goTo }, highlight }: { reading: Reading; highlight: Imported }) {
  const { page, text, source } = highlight;
  const isElsewhere = opening.pdf && source !== opening.pdf.path && source.toLowerCase().endsWith(".pdf");
  const show = () =>
    isElsewhere
      ? openReader({ doc: opening.doc_id, page, passage: text, source, panel: "highlights" })
      : goTo({ page: page ?? 1, passage: text });
  const origin = isElsewhere ? "in another version or copy" : "from another reader";
  const place = joined(pageName(highlight), highlight.type === "StrikeOut" && "struck out", origin);
  return (
    <li class="reader-highlight">
      <Entry place={place} text={text} color={highlight.color} onClick={show}>
        {highlight.comment && <span class="reader-remark">{highlight.comment}</span>}
      </Entry>
    </li>
  );
}

interface EntryProps {
  place: string;
  text: string | null;
  color: string | null;
  onClick: () => void;
  children: ComponentChildren;
}

function Entry({ place, text, color, onClick, children }: EntryProps) {
  const borderColor = color?.startsWith("#") ? color : undefined;
  return (
    <button type="button" class="entry" onClick={onClick}>
      <span class="soft">{place}</span>
      {text && (
        <span class="quote abridged" style={{ borderColor }}>
          {text}
        </span>
      )}
      {children}
    </button>
  );
}
