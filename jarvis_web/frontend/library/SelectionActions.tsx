// What can be done to the ticked documents.
import { BookOpen, Merge, Tag, X } from "lucide";
import { useState } from "preact/hooks";
import { Button, IconButton } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { ExportMenu } from "./ExportMenu";
import { changeLabels, READ_STATUSES } from "./labels";
import { MergeDialog } from "./MergeDialog";
import { TagsDialog } from "./Tags";
import type { Selection } from "./useSelection";
import { WriteNotesButton } from "./WriteNotesButton";

const MOST_MERGED_AT_ONCE = 10;

export function SelectionActions({ selection }: { selection: Selection }) {
  const [dialog, setDialog] = useState<"tags" | "merge" | null>(null);
  const close = () => setDialog(null);
  const docIds = [...selection.ids];
  const statuses = Object.entries(READ_STATUSES).map(([status, label]) => ({
    label,
    run: () => changeLabels(docIds, { status }),
  }));
  return (
    <>
      <Button icon={Tag} onClick={() => setDialog("tags")}>
        Tags…
      </Button>
      <Menu label="Mark as" icon={BookOpen} items={statuses} labelled />
      {docIds.length > 1 && docIds.length <= MOST_MERGED_AT_ONCE && (
        <Button icon={Merge} onClick={() => setDialog("merge")}>
          Merge…
        </Button>
      )}
      <ExportMenu docIds={docIds} />
      <WriteNotesButton docIds={docIds} />
      <IconButton icon={X} label="Select none" onClick={selection.clear} />
      {dialog === "tags" && <TagsDialog docIds={docIds} onClose={close} />}
      {dialog === "merge" && <MergeDialog docIds={docIds} onMerged={selection.clear} onClose={close} />}
    </>
  );
}
