// Giving a record its PDF, by choosing the file or dropping it on the record.
import "./library.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, queryString } from "../lib/api";
import { type ChangeRequest, follow, useStatus } from "../lib/status";
import { Dialog } from "../ui/Dialog";
import { Checkbox, Field } from "../ui/Field";

export interface Attachable {
  doc_id: string;
  kind: string;
  title: string;
  holds: string;
  visibility: string;
}

export const lacksPdf = ({ kind, holds }: Attachable) => kind === "paper" && holds !== "full text";

/** The handlers by which an element takes one dropped PDF. Any other drop goes on to the view, which adds it. */
export function pdfDropTarget(paper: Attachable | undefined, take: (file: File) => void) {
  function handle(event: DragEvent) {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const isOnePdf = items.length === 1 && items[0]?.type === "application/pdf";
    if (!paper || !lacksPdf(paper) || !isOnePdf) return;
    event.preventDefault();
    event.stopPropagation();
    (event.currentTarget as HTMLElement).toggleAttribute("data-takes-drop", event.type === "dragover");
    const file = event.type === "drop" && items[0]?.getAsFile();
    if (file) take(file);
  }
  return { onDragOver: handle, onDragLeave: handle, onDrop: handle };
}

interface AttachDialogProps {
  paper: Attachable;
  dropped?: File;
  onClose: () => void;
}

export function AttachDialog({ paper, dropped, onClose }: AttachDialogProps) {
  const { max_upload_mb } = useStatus();
  const picker = useRef<HTMLInputElement>(null);
  const [isPrivate, setIsPrivate] = useState(false);

  useLayoutEffect(() => {
    const transfer = new DataTransfer();
    if (dropped) transfer.items.add(dropped);
    if (picker.current) picker.current.files = transfer.files;
  }, [dropped]);

  async function attach() {
    const file = picker.current?.files?.[0];
    if (!file) throw new ApiError("Choose the PDF.", 400);
    if (file.size > max_upload_mb * 2 ** 20) {
      throw new ApiError(`It is larger than ${max_upload_mb} MB. Use \`jarvis attach\` instead.`, 400);
    }
    const query = { name: file.name, attach_to: paper.doc_id, private: isPrivate };
    follow(await api.put<ChangeRequest>(`uploads${queryString(query)}`, file));
  }

  return (
    <Dialog title="Attach a PDF" action="Attach" onSubmit={attach} onClose={onClose}>
      <p>It becomes the text of “{paper.title}”, which keeps its record, citation key and tags.</p>
      <Field label="The PDF" hint={`Up to ${max_upload_mb} MB.`}>
        <input ref={picker} class="library-picker" type="file" accept=".pdf" />
      </Field>
      {paper.visibility !== "private" && (
        <Checkbox label="Private: keep the paper from cloud models" checked={isPrivate} onChange={setIsPrivate} />
      )}
    </Dialog>
  );
}
