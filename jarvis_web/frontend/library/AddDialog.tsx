import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, api } from "../lib/api";
import { href } from "../lib/router";
import { type ChangeRequest, follow, useStatus } from "../lib/status";
import { Dialog } from "../ui/Dialog";
import { Checkbox, Field } from "../ui/Field";
import { upload } from "./uploads";

interface AddDialogProps {
  /** Files that were dropped on the view. */
  dropped?: File[];
  onClose: () => void;
}

export function AddDialog({ dropped, onClose }: AddDialogProps) {
  const { suffixes, max_upload_mb } = useStatus();
  const picker = useRef<HTMLInputElement>(null);
  const [isPrivate, setIsPrivate] = useState(false);

  useLayoutEffect(() => {
    const transfer = new DataTransfer();
    for (const file of dropped ?? []) transfer.items.add(file);
    if (picker.current) picker.current.files = transfer.files;
  }, [dropped]);

  async function add(form: FormData) {
    const target = String(form.get("target")).trim();
    const files = [...(picker.current?.files ?? [])];
    if (!target && !files.length) throw new ApiError("Give an arXiv id, a DOI, a PMID or a URL, or choose files.", 400);
    if (target) follow(await api.post<ChangeRequest>("documents", { target, private: isPrivate }));
    if (files.length) upload(files, isPrivate);
  }

  return (
    <Dialog title="Add to the library" action="Add" onSubmit={add} onClose={onClose}>
      <Field label="arXiv id, DOI, PMID, PMCID or URL">
        <input name="target" placeholder="1706.03762" autocomplete="off" />
      </Field>
      <Field label="Or upload files" hint={`Up to ${max_upload_mb} MB each: ${suffixes.join(", ")}.`}>
        <input ref={picker} class="library-picker" type="file" multiple accept={suffixes.join(",")} />
      </Field>
      <Checkbox label="Private: keep from cloud models" checked={isPrivate} onChange={setIsPrivate} />
      <p class="soft">
        To follow a whole folder, a vault or Zotero,{" "}
        <a href={href("settings", ["sources"])} onClick={onClose}>
          add a source
        </a>
        .
      </p>
    </Dialog>
  );
}
