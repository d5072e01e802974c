import "./drafts.css";
import "./panes/panes.css";
import { FileQuestionMark, PenLine } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { api } from "../lib/api";
import { useLibraryLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { Button } from "../ui/Button";
import { Split } from "../ui/Split";
import { Empty, ErrorState, Working } from "../ui/States";
import { Desk } from "./Desk";
import { DraftBar } from "./DraftBar";
import { type Asked, DraftDialog } from "./DraftDialogs";
import { DraftList } from "./DraftList";
import { FileTabs } from "./FileTabs";
import type { OpenFile } from "./files/OpenFile";
import { findFile, openFile } from "./files/openFiles";
import { ImageView } from "./ImageView";
import { isImage } from "./names";
import type { DraftListing } from "./types";

const WELCOME =
  "Write in Markdown or LaTeX, cite from your library, and see whether each paper bears out the sentence that cites it. You can also ask for a draft in Chat.";

export function DraftsView() {
  const { parts, active, go } = useRoute();
  const [id, name] = parts;
  const listing = useLibraryLoad((signal) => api.get<DraftListing[]>("drafts", {}, signal), [id, name, active]);
  const [asked, ask] = useState<Asked | null>(null);
  const { data: drafts, reload } = listing;
  const draft = drafts?.find((listed) => listed.id === id);
  const file = fileAt(draft, id, name);
  const firstFile = draft?.files[0];

  useEffect(() => {
    if (id && !name && firstFile) go([id, firstFile], {}, { replace: true });
  }, [id, name, firstFile, go]);

  useEffect(() => {
    if (!active) return;
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, [active, reload]);

  function content() {
    if (!drafts && listing.error) return <ErrorState error={listing.error} retry={reload} />;
    if (draft && name && draft.images.includes(name)) return <ImageView draft={draft.id} name={name} />;
    if (!drafts || (id && listing.loading)) return <Working />;
    if (draft && (name || !firstFile)) {
      const text = `It may have been renamed or deleted. The draft's files are in the list.`;
      return <Empty icon={FileQuestionMark} title={`This draft has no ${name ?? "file"}`} text={text} />;
    }
    if (id && !draft) return <Empty icon={FileQuestionMark} title="No such draft" text="It may have been deleted." />;
    return (
      <Empty icon={PenLine} title="Write with the evidence beside you" text={WELCOME}>
        <Button variant="primary" onClick={() => ask({ for: "new draft" })}>
          New draft
        </Button>
      </Empty>
    );
  }

  return (
    <div class="drafts">
      <Split label="Drafts" side={<DraftList drafts={drafts ?? []} ask={ask} reload={reload} />}>
        {file ? (
          <Desk key={file.path} draft={draft ?? deletedDraft(file)} file={file} reload={reload} ask={ask} />
        ) : (
          <>
            <DraftBar draft={draft} />
            {draft && <FileTabs draft={draft.id} ask={ask} />}
            {content()}
          </>
        )}
      </Split>
      {asked && <DraftDialog asked={asked} reload={reload} onClose={() => ask(null)} />}
    </div>
  );
}

/** The text file that the URL names. One with unsaved text stays open, whatever has become of it or of its draft. */
function fileAt(draft: DraftListing | undefined, id?: string, name?: string): OpenFile | undefined {
  if (!id || !name || isImage(name)) return undefined;
  if (draft?.files.includes(name) || draft?.unsaved.includes(name)) return openFile(id, name);
  const known = findFile(id, name);
  return known?.status.value.unsaved ? known : undefined;
}

function deletedDraft(file: OpenFile): DraftListing {
  const lists = { files: [], images: [], unsaved: [], proposals: [] };
  return { id: file.draft, title: "Deleted draft", keep: false, private: false, ...lists };
}
