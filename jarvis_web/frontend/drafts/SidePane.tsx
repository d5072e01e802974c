import { useCallback, useEffect } from "preact/hooks";
import { useRoute } from "../lib/router";
import { useStore } from "../lib/store";
import { type Tab, Tabs } from "../ui/Tabs";
import { lookOf, verdicts } from "./editor/verdicts";
import { mainFile } from "./files/compiling";
import type { OpenFile } from "./files/OpenFile";
import { CheckPane } from "./panes/CheckPane";
import { CitePane } from "./panes/CitePane";
import { HistoryPane } from "./panes/HistoryPane";
import { PdfPane } from "./panes/PdfPane";
import { PreviewPane } from "./panes/PreviewPane";
import { ReviewPane } from "./panes/ReviewPane";
import type { DraftListing } from "./types";

const LABELS = { review: "Review", preview: "Preview", pdf: "PDF", cite: "Cite", check: "Check", history: "History" };
export type PaneId = keyof typeof LABELS;

/** The panes that make sense for a file. The first is shown unless the URL names another. */
function panesOf(draft: DraftListing, file: OpenFile): PaneId[] {
  const panes: PaneId[] = file.status.value.proposal ? ["review"] : [];
  if (/\.(md|csv|txt)$/i.test(file.name)) panes.push("preview");
  if (/\.(md|tex|bib)$/i.test(file.name) && mainFile(draft, file)) panes.push("pdf");
  if (file.format !== "other") panes.push("cite", "check");
  return [...panes, "history"];
}

type ShowPane = (pane: PaneId | "none" | null) => void;

export function usePane(draft: DraftListing, file: OpenFile): [PaneId | "none", ShowPane] {
  const { params, setParams } = useRoute();
  const show = useCallback<ShowPane>((pane) => setParams({ pane }, { replace: true }), [setParams]);
  useEffect(() => {
    let before = file.status.value;
    return file.status.subscribe((status) => {
      if (before.loaded && status.proposal && !before.proposal) show(null);
      before = status;
    });
  }, [file, show]);
  const wanted = params.get("pane");
  const panes = panesOf(draft, file);
  return [wanted === "none" ? wanted : (panes.find((pane) => pane === wanted) ?? panes[0] ?? "history"), show];
}

interface Props {
  draft: DraftListing;
  file: OpenFile;
  pane: PaneId;
  onChoose: (pane: PaneId) => void;
  makePdf: () => Promise<void>;
}

export function SidePane({ draft, file, pane, onChoose, makePdf }: Props) {
  return (
    <section class="drafts-beside" aria-label="Beside the text">
      <PaneTabs draft={draft} file={file} pane={pane} onChoose={onChoose} />
      {pane === "review" && <ReviewPane file={file} />}
      {pane === "preview" && <PreviewPane draft={draft} file={file} />}
      {pane === "pdf" && <PdfPane draft={draft} file={file} makePdf={makePdf} />}
      {pane === "cite" && <CitePane file={file} />}
      {pane === "check" && <CheckPane file={file} />}
      {pane === "history" && <HistoryPane file={file} />}
    </section>
  );
}

function PaneTabs({ draft, file, pane, onChoose }: Omit<Props, "makePdf">) {
  const state = useStore(file.editor);
  const counts: Partial<Record<PaneId, number>> = {
    review: file.status.value.proposal?.changes.length,
    check: state.field(verdicts).filter(({ row }) => lookOf(row) === "flagged").length,
  };
  const tabs = panesOf(draft, file).map((id): Tab<PaneId> => ({ id, label: LABELS[id], count: counts[id] }));
  return <Tabs label="Beside the text" tabs={tabs} current={pane} onChange={onChoose} />;
}
