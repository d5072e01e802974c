import { MessageSquarePlus } from "lucide";
import { useStored } from "../../lib/hooks";
import { IconButton } from "../../ui/Button";
import type { Viewing } from "../pdf/PdfViewer";
import { SelectionBar } from "../SelectionBar";
import type { PageBox } from "../text/boxes";
import { linesOf } from "../text/PageText";
import type { Reading } from "../types";
import { Swatches } from "./Swatches";
import { YELLOW } from "./useMarks";

interface PdfSelectionProps {
  reading: Reading;
  viewing: Viewing;
  onComment: (id: string) => void;
}

/** What can be done with the text that is selected in a PDF. */
export function PdfSelection({ reading: { opening, marks }, viewing, onComment }: PdfSelectionProps) {
  const [lastColor, setLastColor] = useStored("highlight-color", YELLOW);
  const { container } = viewing.viewer;

  function highlight(color: string) {
    const mark = { boxes: selectedBoxes(viewing), text: String(getSelection()), comment: "", color };
    setLastColor(color);
    getSelection()?.removeAllRanges();
    container.focus({ preventScroll: true });
    return marks.add(mark);
  }

  const comment = () => onComment(highlight(lastColor));
  const pages = () => selectedBoxes(viewing).map((box) => box.page);
  // A PDF that the library could not read has nowhere to keep marks.
  if (!opening.page_count) return <SelectionBar opening={opening} within={container} pages={pages} />;
  return (
    <SelectionBar
      opening={opening}
      within={container}
      pages={pages}
      keys={{ h: () => highlight(lastColor), c: comment }}
    >
      <Swatches verb="Highlight in" onPick={highlight} />
      <IconButton small icon={MessageSquarePlus} label="Comment" onClick={comment} />
    </SelectionBar>
  );
}

function selectedBoxes({ viewer, drawn }: Viewing): PageBox[] {
  const selection = getSelection();
  if (!selection?.rangeCount) return [];
  const range = selection.getRangeAt(0);
  const pages = drawn.filter((page) => range.intersectsNode(page.textLayer)).sort((a, b) => a.number - b.number);
  return pages.flatMap((page) =>
    linesOf(range, page.textLayer).map((line) => ({ ...viewer.boxOn(page, line), page: page.number })),
  );
}
