import type { StateEffect } from "@codemirror/state";
import type { TargetedClipboardEvent, TargetedDragEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { OpenFile } from "./files/OpenFile";

const scrollPlaces = new WeakMap<OpenFile, StateEffect<unknown>>();

interface Props {
  file: OpenFile;
  onImages: (images: File[]) => unknown;
}

/** Shows a file's editor, which lives on while another file is shown. */
export function TextEditor({ file, onImages }: Props) {
  const parent = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    parent.current?.append(file.host);
    file.view.dispatch({ effects: scrollPlaces.get(file) });
    const isInDialog = document.activeElement?.closest("dialog");
    if (!isInDialog) file.view.focus();
    const remember = () => scrollPlaces.set(file, file.view.scrollSnapshot());
    file.view.scrollDOM.addEventListener("scroll", remember);
    return () => {
      file.view.scrollDOM.removeEventListener("scroll", remember);
      file.host.remove();
    };
  }, [file]);

  function take(event: Event, files: FileList | undefined): boolean {
    const given = [...(files ?? [])];
    // The editor itself inserts the text of a text file.
    const isText = (each: File) => each.type.startsWith("text/") || /\.(md|tex|bib|txt|csv)$/i.test(each.name);
    if (given.every(isText)) return false;
    event.preventDefault();
    onImages(given);
    return true;
  }

  function paste(event: TargetedClipboardEvent<HTMLElement>) {
    // Word and Excel put a picture of the copied words beside them.
    const types = event.clipboardData?.types ?? [];
    const isWords = types.includes("text/plain") && types.includes("text/html");
    if (!isWords && take(event, event.clipboardData?.files)) event.stopPropagation();
  }

  function drop(event: TargetedDragEvent<HTMLElement>) {
    if (!take(event, event.dataTransfer?.files)) return;
    const { number } = file.view.state.doc.lineAt(file.view.posAtCoords(event, false));
    file.view.dispatch({ selection: { anchor: file.view.state.doc.line(number).to } });
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the events come from the editor inside
    <div
      ref={parent}
      class="drafts-text"
      onPasteCapture={paste}
      onDropCapture={drop}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
    />
  );
}
