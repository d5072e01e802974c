import { MessageSquareText } from "lucide";
import { useEffect } from "preact/hooks";
import { classes } from "../../lib/format";
import { useLatest } from "../../lib/hooks";
import { Icon } from "../../ui/Icon";
import { Floating } from "../Floating";
import type { DrawnPage } from "../pdf/PageViewer";
import type { Viewing } from "../pdf/PdfViewer";
import { contains, enclosing, positioned, turned } from "../text/boxes";
import type { Reading } from "../types";
import { MarkEditor } from "./MarkEditor";
import type { Mark } from "./useMarks";

interface MarkLayerProps {
  reading: Reading;
  viewing: Viewing;
  page: DrawnPage;
  /** The id of the mark whose editor is open. */
  edited: string | null;
  onEdit: (id: string | null) => void;
}

const boxesOn = (page: DrawnPage, mark: Mark) => mark.boxes.filter((box) => box.page === page.number);

/** The marks on one page, and the editor of the one that was clicked. */
export function MarkLayer({ reading, viewing, page, edited, onEdit }: MarkLayerProps) {
  const { viewer, rotation } = viewing;
  const marks = reading.marks.all.filter((mark) => boxesOn(page, mark).length);
  const open = marks.find((mark) => mark.id === edited && mark.page === page.number);
  useClicks(viewing, page, marks, onEdit);

  function close(by: "key" | "click" = "key") {
    onEdit(null);
    if (by === "key") viewer.container.focus({ preventScroll: true });
  }

  function openPlace() {
    const lines = [...page.overlay.querySelectorAll(".reader-mark.open")];
    return lines.length ? enclosing(lines.map((line) => line.getBoundingClientRect())) : undefined;
  }

  return (
    <>
      {marks.flatMap((mark) =>
        boxesOn(page, mark).map((box, index) => (
          <div
            key={`${mark.id} ${index}`}
            class={classes("reader-mark", mark === open && "open")}
            style={{ ...positioned(turned(box, rotation)), "--color": mark.color }}
          />
        )),
      )}
      {marks
        .filter((mark) => mark.comment && mark.page === page.number)
        .map((mark) => (
          <CommentButton key={mark.id} mark={mark} rotation={rotation} onClick={() => onEdit(mark.id)} />
        ))}
      {open && (
        <Floating key={open.id} label="Highlight" anchor={openPlace} within={viewer.container} onClose={close}>
          <MarkEditor reading={reading} mark={open} onClose={close} />
        </Floating>
      )}
    </>
  );
}

function CommentButton({ mark, rotation, onClick }: { mark: Mark; rotation: number; onClick: () => void }) {
  const [first] = mark.boxes;
  if (!first) return null;
  const line = turned(first, rotation);
  return (
    <button
      type="button"
      class={classes("reader-comment", line.left + line.width / 2 > 0.55 && "right")}
      style={{ top: positioned(line).top, "--color": mark.color }}
      aria-label={`Comment: ${mark.comment}`}
      title={mark.comment}
      onClick={onClick}
    >
      <Icon of={MessageSquareText} />
    </button>
  );
}

/** Marks let the pointer through, so that their words can be selected. A click on one is found by its place. */
function useClicks({ viewer }: Viewing, page: DrawnPage, marks: Mark[], onEdit: (id: string) => void): void {
  const latest = useLatest({ marks, onEdit });
  useEffect(() => {
    function click(event: MouseEvent) {
      if (!getSelection()?.isCollapsed) return;
      const { left, top } = viewer.boxOn(page, { left: event.clientX, top: event.clientY, width: 0, height: 0 });
      const found = latest.current.marks.findLast((mark) =>
        boxesOn(page, mark).some((box) => contains(box, left, top)),
      );
      if (found) latest.current.onEdit(found.id);
    }
    page.textLayer.addEventListener("click", click);
    return () => page.textLayer.removeEventListener("click", click);
  }, [viewer, page, latest]);
}
