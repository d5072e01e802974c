import type { EditorView } from "@codemirror/view";
import type { TargetedMouseEvent } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { api } from "../../lib/api";
import { useDebounced, useLibraryLoad } from "../../lib/hooks";
import { openReader } from "../../lib/router";
import { useStore } from "../../lib/store";
import { Html } from "../../ui/Html";
import { Notice } from "../../ui/States";
import { imageUrl } from "../files/images";
import type { OpenFile } from "../files/OpenFile";
import { showLine } from "../files/openFiles";
import type { DraftListing } from "../types";

const PAUSE_MILLISECONDS = 150;
const MARGIN_PIXELS = 16;

export function PreviewPane({ draft, file }: { draft: DraftListing; file: OpenFile }) {
  const body = useRef<HTMLElement>(null);
  const text = useDebounced(useStore(file.editor).doc, PAUSE_MILLISECONDS).toString();
  const load = (signal: AbortSignal) =>
    api.post<string>("preview", { draft: file.draft, name: file.name, text }, signal);
  const { data: html, error } = useLibraryLoad(load, [text]);
  const imageNames = draft.images.join("/");
  const images = useMemo(() => new DraftImages(file.draft, imageNames.split("/")), [file, imageNames]);

  useLayoutEffect(() => {
    for (const place of body.current?.querySelectorAll<HTMLElement>(".drafts-image") ?? []) images.fill(place);
  }, [html, images]);

  useEffect(() => {
    const follow = () => body.current && followScroll(file.view, body.current);
    follow();
    file.view.scrollDOM.addEventListener("scroll", follow);
    return () => file.view.scrollDOM.removeEventListener("scroll", follow);
  }, [file, html]);

  function openCited({ target }: TargetedMouseEvent<HTMLElement>) {
    if (target instanceof HTMLElement && target.dataset.cite) openReader({ doc: target.dataset.cite });
  }

  function goToSource({ target }: TargetedMouseEvent<HTMLElement>) {
    const line = target instanceof Element && target.closest<HTMLElement>("[data-line]")?.dataset.line;
    if (line) showLine(file, Number(line) + 1);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={body} class="drafts-body drafts-preview" aria-label="Preview" tabIndex={0} onDblClick={goToSource}>
      {error && !html && <Notice tone="bad" text={error} />}
      {text.trim() ? (
        <Html class="prose" html={html ?? ""} onClick={openCited} />
      ) : (
        <p class="soft">Start typing.{file.format === "markdown" && " Write [@ to cite a paper from your library."}</p>
      )}
    </section>
  );
}

/** Each image is fetched once and its element used again, so that the preview does not flicker with every key. */
class DraftImages {
  readonly #elements = new Map<string, HTMLImageElement>();

  constructor(
    readonly draft: string,
    readonly names: string[],
  ) {}

  fill(place: HTMLElement): void {
    const name = place.dataset.image ?? "";
    place.dataset.caption ??= place.textContent;
    const caption = Object.assign(document.createElement("span"), { textContent: place.dataset.caption });
    const standIn = Object.assign(document.createElement("span"), { className: "drafts-stand-in" });
    if (!this.names.includes(name)) standIn.textContent = `The draft has no image ${name}.`;
    else if (/\.pdf$/i.test(name)) standIn.textContent = `${name} is shown in the PDF.`;
    place.replaceChildren(standIn.textContent ? standIn : this.#element(name), caption);
  }

  #element(name: string): HTMLImageElement {
    const known = this.#elements.get(name);
    if (known && !known.isConnected) return known;
    const image = Object.assign(new Image(), { alt: name });
    this.#elements.set(name, image);
    if (known?.src) image.src = known.src;
    else
      imageUrl(this.draft, name).then(
        (url) => image.setAttribute("src", url),
        () => this.#elements.delete(name),
      );
    return image;
  }
}

/** Scrolls the preview to the place that is at the top of the editor. */
function followScroll(view: EditorView, body: HTMLElement): void {
  const { scrollTop, scrollHeight, clientHeight } = view.scrollDOM;
  if (scrollHeight <= clientHeight) return;
  const { doc } = view.state;
  const blocks = [...body.querySelectorAll<HTMLElement>("[data-line]")];
  const sourceTop = (block: HTMLElement) =>
    view.lineBlockAt(doc.line(Math.min(Number(block.dataset.line) + 1, doc.lines)).from).top;
  const index = blocks.findLastIndex((block) => sourceTop(block) <= scrollTop);
  const [block, next] = [blocks[index], blocks[index + 1]];
  if (!block || scrollTop === 0) body.scrollTop = 0;
  else if (scrollTop + clientHeight >= scrollHeight - 2 * MARGIN_PIXELS) body.scrollTop = body.scrollHeight;
  else {
    const share =
      (scrollTop - sourceTop(block)) / Math.max((next ? sourceTop(next) : scrollHeight) - sourceTop(block), 1);
    const height = (next ? next.offsetTop : body.scrollHeight) - block.offsetTop;
    body.scrollTop = block.offsetTop + share * height - MARGIN_PIXELS;
  }
}
