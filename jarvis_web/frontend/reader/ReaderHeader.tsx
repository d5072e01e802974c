import { Copy, Download, Info, Keyboard, X } from "lucide";
import { useState } from "preact/hooks";
import { download, queryString } from "../lib/api";
import { byline, joined } from "../lib/format";
import { closeReader } from "../lib/router";
import { copy } from "../lib/toasts";
import { ReadStatus } from "../library/ReadStatus";
import { RecordDialog } from "../library/RecordDialog";
import { DocumentBadges } from "../ui/Badge";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Menu, type MenuItem } from "../ui/Menu";
import type { Opening } from "./types";

const SHORTCUTS = {
  "← →": "Previous and next page",
  G: "Go to a page",
  B: "Go back from a link",
  "F or Ctrl+F": "Find",
  "+ − 0": "Zoom in, zoom out, fit the width",
  R: "Rotate",
  H: "Highlight the selection",
  C: "Comment on the selection",
  Q: "Copy the selection with its citation",
  Tab: "Reach the citations on a page. Enter goes into the reference.",
  Esc: "Close",
};

export function ReaderHeader({ opening }: { opening?: Opening }) {
  const [dialog, setDialog] = useState<"record" | "shortcuts" | null>(null);
  const closeDialog = () => setDialog(null);
  const actions = opening ? actionsOf(opening, () => setDialog("shortcuts")) : [];
  return (
    <header class="reader-header">
      <div class="grow">
        {opening && (
          <>
            <h2 class="title clip" title={opening.title}>
              {opening.title}
            </h2>
            <p class="reader-byline soft">
              <span class="clip">{joined(byline(opening), opening.venue) || capitalised(opening.kind)}</span>
              <DocumentBadges of={opening} />
            </p>
          </>
        )}
      </div>
      {opening?.read_status && <ReadStatus docId={opening.doc_id} stored={opening.read_status} />}
      {opening && <IconButton icon={Info} label="Details" onClick={() => setDialog("record")} />}
      {actions.length > 0 && <Menu label="More" items={actions} />}
      <IconButton icon={X} label="Close the document" onClick={closeReader} />
      {opening && dialog === "record" && <RecordDialog docId={opening.doc_id} onClose={closeDialog} />}
      {dialog === "shortcuts" && <Shortcuts onClose={closeDialog} />}
    </header>
  );
}

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function actionsOf({ doc_id, citation_key, pdf }: Opening, showShortcuts: () => void): MenuItem[] {
  const actions: MenuItem[] = [];
  if (citation_key) actions.push({ label: "Copy the citation key", icon: Copy, run: () => copy(citation_key) });
  if (pdf) {
    const path = `reader/${doc_id}/file${queryString({ source: pdf.path })}`;
    const name = pdf.path.split("/").at(-1) ?? "";
    actions.push({ label: "Download the PDF", icon: Download, run: () => download(path, name) });
    actions.push({ label: "Keyboard shortcuts", icon: Keyboard, run: showShortcuts });
  }
  return actions;
}

function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="facts">
        {Object.entries(SHORTCUTS).flatMap(([keys, effect]) => [
          <dt key={keys}>
            <kbd>{keys}</kbd>
          </dt>,
          <dd key={effect}>{effect}</dd>,
        ])}
      </dl>
    </Dialog>
  );
}
