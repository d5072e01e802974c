// A text file in its editor, with a pane beside it.
import { openSearchPanel } from "@codemirror/search";
import { ImagePlus, PanelRight, Search } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../lib/api";
import { classes, counted } from "../lib/format";
import { useStored } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { useLibraryVersion } from "../lib/status";
import { useStore } from "../lib/store";
import { toast } from "../lib/toasts";
import { Button, IconButton } from "../ui/Button";
import { ErrorState, Working } from "../ui/States";
import { Divider, USUAL_SHARE } from "./Divider";
import { DraftBar } from "./DraftBar";
import type { Asked } from "./DraftDialogs";
import { FileNotices } from "./FileNotices";
import { FileTabs } from "./FileTabs";
import { compile, mainFile } from "./files/compiling";
import { addImages, IMAGE_TYPES } from "./files/images";
import type { OpenFile } from "./files/OpenFile";
import { saveDraft } from "./files/openFiles";
import { MOD, useShortcuts } from "./keys";
import { type PaneId, SidePane, usePane } from "./SidePane";
import { StatusLine } from "./StatusLine";
import { TextEditor } from "./TextEditor";
import type { DraftListing } from "./types";

const POLL_MILLISECONDS = 2500;

interface Props {
  draft: DraftListing;
  file: OpenFile;
  reload: () => void;
  ask: (asked: Asked) => void;
}

export function Desk({ draft, file, reload, ask }: Props) {
  const { active } = useRoute();
  const { loaded, error, unsaved, gone } = useStore(file.status);
  const [pane, showPane] = usePane(draft, file);
  const [share, setShare] = useStored("drafts.share", USUAL_SHARE);
  useFreshFile(file, active, reload);
  useEffect(() => file.verdictsOpened.subscribe(() => showPane("check")), [file, showPane]);

  async function saveAll(): Promise<boolean> {
    const conflicting = await saveDraft(draft.id);
    if (conflicting)
      toast(`${conflicting.name} is not saved: compare it with the other version first.`, { tone: "bad" });
    return !conflicting;
  }

  async function makePdf() {
    const main = mainFile(draft, file);
    if (main && (await saveAll())) {
      showPane("pdf");
      await compile(draft.id, main);
      reload();
    }
  }

  async function save() {
    if (!(await file.save())) toast("Not saved: compare it with the other version first.", { tone: "bad" });
    else if (pane === "pdf") void makePdf();
  }

  async function updateBibliography() {
    if (!(await saveAll())) return;
    const { name, added } = await api.post<{ name: string; added: number }>(`drafts/${draft.id}/bibliography`);
    toast(
      added ? `Added ${counted(added, "paper")} to ${name}.` : "The bibliography lacks no cited paper of the library.",
    );
    reload();
  }

  const choosePane = (chosen: PaneId) => (chosen === "pdf" ? makePdf() : showPane(chosen));
  const add = (images: File[]) => addImages(draft.id, images, file).then(reload);
  const suggest = file.format !== "other" && (() => showPane("cite"));
  useShortcuts(active && loaded, { s: save, enter: makePdf, j: suggest });

  return (
    <>
      <DraftBar draft={draft}>
        <Button title="Add every cited paper to the draft's bibliography" onClick={updateBibliography}>
          Update .bib
        </Button>
        <Button
          class="drafts-save"
          variant={unsaved || gone ? "primary" : "quiet"}
          title={`${MOD}S`}
          onClick={save}
          disabled={!loaded}
        >
          {unsaved || gone ? "Save" : "Saved"}
        </Button>
      </DraftBar>
      {!loaded && (error ? <ErrorState error={error} retry={() => file.refresh()} /> : <Working />)}
      {loaded && (
        <div class="drafts-frame">
          <div class={classes("drafts-desk", pane !== "none" && "drafts-halved")} style={{ "--share": `${share}%` }}>
            <div class="drafts-writing">
              <FileTabs draft={draft.id} ask={ask}>
                <IconButton icon={Search} label="Find and replace" onClick={() => openSearchPanel(file.view)} />
                <ImagePicker onPick={add} />
                <IconButton
                  icon={PanelRight}
                  label={pane === "none" ? "Show the side pane" : "Hide the side pane"}
                  onClick={() => showPane(pane === "none" ? null : "none")}
                />
              </FileTabs>
              <FileNotices file={file} />
              <TextEditor file={file} onImages={add} />
              <StatusLine file={file} onVerdict={() => showPane("check")} />
            </div>
            {pane !== "none" && <Divider share={share} onChange={setShare} />}
            {pane !== "none" && (
              <SidePane draft={draft} file={file} pane={pane} onChoose={choosePane} makePdf={makePdf} />
            )}
          </div>
        </div>
      )}
    </>
  );
}

/** Keeps the file, its verdicts and the list of drafts up with what happens elsewhere, while they can be seen. */
function useFreshFile(file: OpenFile, active: boolean, reload: () => void): void {
  const { loaded, saved, proposal, gone } = useStore(file.status);
  const libraryVersion = useLibraryVersion();

  useEffect(() => {
    if (!active) return;
    const refresh = () => document.hidden || file.refresh();
    const timer = setInterval(refresh, POLL_MILLISECONDS);
    addEventListener("focus", refresh);
    file.refresh();
    return () => {
      clearInterval(timer);
      removeEventListener("focus", refresh);
    };
  }, [file, active]);

  useEffect(() => {
    if (loaded && active && file.format !== "other") file.checker.check();
  }, [file, loaded, active, libraryVersion]);

  useEffect(() => {
    if (loaded) file.recovery.flush().then(reload);
  }, [file, loaded, saved.hash, proposal?.id, gone, reload]);
}

function ImagePicker({ onPick }: { onPick: (images: File[]) => unknown }) {
  const input = useRef<HTMLInputElement>(null);
  function picked(element: HTMLInputElement) {
    onPick([...(element.files ?? [])]);
    element.value = "";
  }
  return (
    <>
      <IconButton icon={ImagePlus} label="Add an image" onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={IMAGE_TYPES}
        onChange={(event) => picked(event.currentTarget)}
      />
    </>
  );
}
