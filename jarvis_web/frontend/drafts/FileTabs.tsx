import { Dot, X } from "lucide";
import type { ComponentChildren } from "preact";
import { href, useRoute } from "../lib/router";
import { useStore } from "../lib/store";
import { IconButton } from "../ui/Button";
import type { Asked } from "./DraftDialogs";
import type { OpenFile } from "./files/OpenFile";
import { closeFiles, openFiles } from "./files/openFiles";

interface Props {
  draft: string;
  ask: (asked: Asked) => void;
  /** Buttons for the file that is shown. */
  children?: ComponentChildren;
}

/** The open files of one draft. */
export function FileTabs({ draft, ask, children }: Props) {
  const files = useStore(openFiles).filter((file) => file.draft === draft);
  if (!files.length) return null;
  return (
    <div class="drafts-strip">
      <nav class="drafts-tabs" aria-label="Open files">
        {files.map((file) => (
          <FileTab key={file.path} file={file} next={files.filter((other) => other !== file).at(-1)} ask={ask} />
        ))}
      </nav>
      {children}
    </div>
  );
}

function FileTab({ file, next, ask }: Pick<Props, "ask"> & { file: OpenFile; next?: OpenFile }) {
  const { parts, params, go } = useRoute();
  const { unsaved } = useStore(file.status);
  const isCurrent = parts[1] === file.name;
  const query = { pane: params.get("pane") };
  function close() {
    if (isCurrent) go(next ? [next.draft, next.name] : [], next && query);
    closeFiles((open) => open === file);
  }
  return (
    <div>
      <a href={href("drafts", [file.draft, file.name], query)} aria-current={isCurrent ? "page" : undefined}>
        {file.name}
      </a>
      <IconButton
        small
        class={unsaved ? "drafts-unsaved" : undefined}
        icon={unsaved ? Dot : X}
        label={unsaved ? `Close ${file.name} (unsaved)` : `Close ${file.name}`}
        onClick={unsaved ? () => ask({ for: "close file", file, close }) : close}
      />
    </div>
  );
}
