// Sending files one after another, and keeping what went wrong before the server had them.
import { api, messageOf, queryString } from "../lib/api";
import { counted } from "../lib/format";
import { type ChangeRequest, outcomeOf, status } from "../lib/status";
import { Store } from "../lib/store";
import { toast } from "../lib/toasts";

export interface UnsentFile {
  file: File;
  isPrivate: boolean;
  message: string;
}

/** What is being sent now, in words. */
export const uploading = new Store("");
export const unsentFiles = new Store<UnsentFile[]>([]);
let queue: Promise<unknown> = Promise.resolve();

export function dismissUnsent(unsent: UnsentFile): void {
  unsentFiles.set(unsentFiles.value.filter((other) => other !== unsent));
}

async function send(file: File, isPrivate: boolean, more: boolean): Promise<ChangeRequest | undefined> {
  const limit = status.value?.max_upload_mb ?? Number.POSITIVE_INFINITY;
  let cause = `It is larger than ${limit} MB. Put it in one of your source folders instead.`;
  try {
    const path = `uploads${queryString({ name: file.name, private: isPrivate, more })}`;
    if (file.size <= limit * 2 ** 20) return await api.put<ChangeRequest>(path, file);
  } catch (error) {
    cause = messageOf(error);
  }
  unsentFiles.set([...unsentFiles.value, { file, isPrivate, message: `Could not upload ${file.name}. ${cause}` }]);
  return undefined;
}

async function sendAll(files: File[], isPrivate: boolean): Promise<ChangeRequest[]> {
  const requests: ChangeRequest[] = [];
  for (const [index, file] of files.entries()) {
    uploading.set(`Uploading ${file.name}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}…`);
    const request = await send(file, isPrivate, index < files.length - 1);
    if (request) requests.push(request);
  }
  uploading.set("");
  return requests;
}

/** One file's failure does not stop the others. Each failure stays listed, and a toast sums the batch up. */
export async function upload(files: File[], isPrivate: boolean): Promise<void> {
  const sending = queue.then(() => sendAll(files, isPrivate));
  queue = sending;
  const outcomes = await Promise.all((await sending).map(outcomeOf));
  const added = outcomes.filter((outcome) => outcome?.state !== "failed").length;
  if (added < files.length) {
    toast(`Added ${added} of ${counted(files.length, "file")}. Library lists what went wrong.`, { tone: "bad" });
  } else {
    toast((files.length === 1 && outcomes[0]?.message) || `Added ${counted(added, "file")}.`);
  }
}

// Files that have not been sent yet would be lost without a word.
addEventListener("beforeunload", (event) => uploading.value && event.preventDefault());
