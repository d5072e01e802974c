// What can be done to a draft's file, whether or not it is open.
import { ApiError, api, download, saveAs } from "../../lib/api";
import { filePath, imagePath, isImage } from "../names";
import type { FileContent } from "../types";
import type { OpenFile } from "./OpenFile";
import { closeFiles, findFile } from "./openFiles";

/** An open file is given as it is in the editor, which needs no server. */
export async function downloadFile(draft: string, name: string): Promise<void> {
  if (isImage(name)) return download(imagePath(draft, name), name);
  const file = findFile(draft, name);
  const { text } = file?.status.value.loaded ? file : await api.get<FileContent>(filePath(draft, name));
  saveAs(new Blob([text]), name);
}

/** Resolves to the new name. The server moves the unsaved text too, and the file is opened anew from that. */
export async function renameFile(draft: string, name: string, to: string): Promise<string> {
  const file = findFile(draft, name);
  await handOverUnsaved(file);
  const renamed = await api.patch<{ name: string }>(filePath(draft, name), { to });
  if (renamed.name !== name) closeFiles((open) => open === file);
  return renamed.name;
}

export async function deleteFile(draft: string, name: string): Promise<void> {
  const file = findFile(draft, name);
  await handOverUnsaved(file);
  await api.delete(filePath(draft, name));
  closeFiles((open) => open === file);
}

async function handOverUnsaved(file: OpenFile | undefined): Promise<void> {
  if (file && !(await file.recovery.flush())) {
    throw new ApiError(`Jarvis does not have the latest changes to ${file.name}. Save it, and try again.`, 400);
  }
}
