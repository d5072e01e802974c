// What stands between the text in the editor and a saved file, and the ways to settle it.
import { X } from "lucide";
import { useMemo, useRef, useState } from "preact/hooks";
import { moment } from "../lib/format";
import { useStore } from "../lib/store";
import { copy, toast } from "../lib/toasts";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/States";
import { Comparison } from "./Comparison";
import { merge } from "./editor/merging";
import { downloadFile } from "./files/actions";
import type { OpenFile } from "./files/OpenFile";
import type { FileContent, UnsavedCopy } from "./types";

const STRANDED = "Jarvis does not have your latest changes. This browser keeps them until it answers at this address.";

export function FileNotices({ file }: { file: OpenFile }) {
  const { error, gone, conflict, note, otherTabs } = useStore(file.status);
  const isStranded = useStore(file.recovery.failing);
  return (
    <div class="drafts-notices" aria-live="polite">
      {(error || isStranded) && (
        <Notice tone={error ? "bad" : "warn"} text={error ?? STRANDED}>
          <Button small onClick={() => copy(file.text)}>
            Copy the text
          </Button>
          <Button small onClick={() => downloadFile(file.draft, file.name)}>
            Download it
          </Button>
        </Notice>
      )}
      {gone && <Notice tone="warn" text={`${file.name} was deleted or renamed elsewhere. Save to make it again.`} />}
      {conflict && <Conflict file={file} theirs={conflict} />}
      {otherTabs.map((other) => (
        <OtherTab key={other.tab} file={file} other={other} />
      ))}
      {note && (
        <Notice text={note}>
          <IconButton small icon={X} label="Dismiss" onClick={() => file.dismissNote()} />
        </Notice>
      )}
    </div>
  );
}

function Conflict({ file, theirs }: { file: OpenFile; theirs: FileContent }) {
  // The disk can change again while the dialog is open, and the choices are about the text that it shows.
  const [compared, setCompared] = useState<FileContent | null>(null);
  async function settle(text: string, against: FileContent) {
    if (await file.settleConflict(text, against)) toast("Saved. Both earlier texts are in History.");
  }
  return (
    <Notice
      tone="warn"
      text={`${file.name} was changed elsewhere, in words that you have changed too. Nothing is overwritten.`}
    >
      <Button small onClick={() => setCompared(theirs)}>
        Compare…
      </Button>
      {compared && (
        <MergeDialog
          file={file}
          base={file.status.value.saved.text}
          theirs={compared.text}
          action="Save"
          onSubmit={(text) => settle(text, compared)}
          onClose={() => setCompared(null)}
        />
      )}
    </Notice>
  );
}

function OtherTab({ file, other }: { file: OpenFile; other: UnsavedCopy }) {
  const [isComparing, setComparing] = useState(false);
  async function bringHere() {
    const merged = merge(other.based_on.text, file.text, other.text);
    if (merged.mine === merged.theirs) await file.settleOtherTab(other, merged.mine);
    else setComparing(true);
  }
  return (
    <Notice text={`Another tab has unsaved changes to this file, from ${moment(other.at * 1000)}.`}>
      <Button small onClick={bringHere}>
        Bring them here
      </Button>
      <Button small onClick={() => file.settleOtherTab(other)}>
        Move them to History
      </Button>
      {isComparing && (
        <MergeDialog
          file={file}
          base={other.based_on.text}
          theirs={other.text}
          action="Done"
          onSubmit={(text) => file.settleOtherTab(other, text)}
          onClose={() => setComparing(false)}
        />
      )}
    </Notice>
  );
}

interface MergeProps {
  file: OpenFile;
  base: string;
  theirs: string;
  action: string;
  onSubmit: (text: string) => Promise<void>;
  onClose: () => void;
}

function MergeDialog({ file, base, theirs, action, onSubmit, onClose }: MergeProps) {
  const merged = useMemo(() => merge(base, file.text, theirs), [file, base, theirs]);
  const chosen = useRef<string | null>(null);
  const submit = () => onSubmit(chosen.current ?? merged.mine);
  return (
    <Dialog title="Two versions" wide action={action} onSubmit={submit} onClose={onClose}>
      <p class="soft">
        All other changes are merged. In each place below, theirs is struck through and yours follows. Yours stays
        unless you choose theirs.
      </p>
      <Comparison
        name={file.name}
        label="The two versions"
        original={merged.theirs}
        text={merged.mine}
        onChange={(text) => {
          chosen.current = text;
        }}
      />
    </Dialog>
  );
}
