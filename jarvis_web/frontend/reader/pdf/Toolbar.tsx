import { ChevronDown, ChevronUp, Minus, MoveHorizontal, Plus, RotateCw, Search } from "lucide";
import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../../ui/Button";
import type { Viewing } from "./PdfViewer";

interface ToolbarProps {
  viewing: Viewing;
  labels: string[];
  onFind: () => void;
  actions: ComponentChildren;
}

export function Toolbar({ viewing, labels, onFind, actions }: ToolbarProps) {
  const { viewer, scale, fitsWidth } = viewing;
  return (
    <div class="pdf-toolbar">
      <IconButton
        icon={ChevronUp}
        label="Previous page"
        aria-keyshortcuts="ArrowLeft"
        onClick={() => viewer.turnBy(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next page"
        aria-keyshortcuts="ArrowRight"
        onClick={() => viewer.turnBy(1)}
      />
      <PageField viewing={viewing} labels={labels} />
      <span class="grow" />
      <IconButton icon={Minus} label="Zoom out" aria-keyshortcuts="-" onClick={() => viewer.zoomBy(-1)} />
      <span class="pdf-zoom soft">{Math.round(100 * scale)}%</span>
      <IconButton icon={Plus} label="Zoom in" aria-keyshortcuts="Plus" onClick={() => viewer.zoomBy(1)} />
      <IconButton
        icon={MoveHorizontal}
        label="Fit the width"
        aria-pressed={fitsWidth}
        onClick={() => viewer.fitWidth()}
      />
      <IconButton class="pdf-rotate" icon={RotateCw} label="Rotate" onClick={() => viewer.rotate()} />
      <IconButton icon={Search} label="Find in the document" aria-keyshortcuts="Control+F" onClick={onFind} />
      {actions}
    </div>
  );
}

/** The page that a person means: the one with this printed on it, or else the PDF's page of this number. */
function pageTyped(typed: string, labels: string[], count: number): number | null {
  const wanted = typed.normalize("NFKC").trim().toLowerCase();
  const printed = labels.findIndex((label) => label && label.toLowerCase() === wanted);
  if (printed >= 0) return printed + 1;
  return /^\d+$/.test(wanted) && Number(wanted) >= 1 && Number(wanted) <= count ? Number(wanted) : null;
}

function PageField({ viewing: { viewer, page, document }, labels }: { viewing: Viewing; labels: string[] }) {
  const [typed, setTyped] = useState<string | null>(null);
  const [isRefused, setRefused] = useState(false);
  const count = document?.numPages ?? 0;
  const label = labels[page - 1] || String(page);
  const total = count.toLocaleString();

  function type(text: string | null) {
    setTyped(text);
    setRefused(false);
  }

  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const wanted = pageTyped(typed ?? label, labels, count);
    if (!wanted) return setRefused(true);
    viewer.jumpTo(wanted);
    viewer.container.focus();
  }

  return (
    <form class="pdf-page-field" onSubmit={submit}>
      <input
        aria-label="Page"
        aria-invalid={isRefused}
        autocomplete="off"
        value={typed ?? label}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && viewer.container.focus()}
        onBlur={() => type(null)}
      />
      {isRefused ? (
        <span role="alert">No such page</span>
      ) : (
        <span class="soft">{label === String(page) ? `of ${total}` : `(${page} of ${total})`}</span>
      )}
    </form>
  );
}
