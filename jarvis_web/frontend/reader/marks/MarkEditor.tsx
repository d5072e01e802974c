import { Quote, Trash2 } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../lib/api";
import { useLatest } from "../../lib/hooks";
import { copy, toast } from "../../lib/toasts";
import { Button, IconButton } from "../../ui/Button";
import { copyQuotation } from "../quotation";
import type { Reading } from "../types";
import { Swatches } from "./Swatches";
import type { Mark, Marks } from "./useMarks";

/** A mark's colour and comment. However it is closed, the comment is saved. */
export function MarkEditor({ reading, mark, onClose }: { reading: Reading; mark: Mark; onClose: () => void }) {
  const { marks, opening } = reading;
  const field = useRef<HTMLTextAreaElement>(null);
  const { comment, setComment, save, discard } = useComment(marks, mark);
  // The card around it is shown only after this effect, and what is hidden cannot take the focus.
  useLayoutEffect(() => queueMicrotask(() => field.current?.focus({ preventScroll: true })), []);

  function press(event: TargetedKeyboardEvent<HTMLElement>) {
    const isSubmit = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (!isSubmit && event.key !== "Escape") return;
    event.preventDefault();
    onClose();
  }

  async function remove() {
    discard();
    await marks.remove({ ...mark, comment });
    onClose();
  }

  const quotation = { text: mark.text, first_page: mark.page, last_page: mark.boxes.at(-1)?.page ?? mark.page };
  return (
    <div class="reader-mark-editor">
      <div class="row">
        <Swatches verb="Make it" current={mark.color} onPick={(color) => marks.edit(mark, { color })} />
        <span class="grow" />
        {mark.text && (
          <IconButton small icon={Quote} label="Copy with citation" onClick={() => copyQuotation(opening, quotation)} />
        )}
        <IconButton small icon={Trash2} label="Delete" onClick={remove} />
      </div>
      <textarea
        ref={field}
        aria-label="Comment"
        placeholder="Add a comment"
        rows={3}
        value={comment}
        onInput={(event) => setComment(event.currentTarget.value)}
        onKeyDown={press}
        onBlur={(event) => event.relatedTarget || save()}
      />
      <Button small onClick={onClose}>
        Done
      </Button>
    </div>
  );
}

function useComment(marks: Marks, mark: Mark) {
  const [comment, setComment] = useState(mark.comment);
  const saved = useRef<string | null>(mark.comment);

  /** Returns whether there was anything to save. */
  function save(): boolean {
    if (saved.current === null || saved.current === comment) return false;
    saved.current = comment;
    marks.edit(mark, { comment }).catch((error) => {
      saved.current = mark.comment;
      const action = { label: "Copy it", run: () => copy(comment) };
      toast(`The comment was not saved. ${messageOf(error)}`, { tone: "bad", action });
    });
    return true;
  }

  const latestSave = useLatest(save);
  useLayoutEffect(() => {
    const warn = (event: BeforeUnloadEvent) => latestSave.current() && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      latestSave.current();
    };
  }, [latestSave]);

  function discard() {
    saved.current = null;
  }

  return { comment, setComment, save, discard };
}
