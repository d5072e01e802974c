import type { PDFDocumentProxy } from "pdfjs-dist";
import { useLoad } from "../../lib/hooks";
import { type Heading, printedPage, type Reading, type Target } from "../types";
import { Nothing, WhenLoaded } from "./WhenLoaded";

type Bookmark = NonNullable<Awaited<ReturnType<PDFDocumentProxy["getOutline"]>>>[number];

type Entry = Heading & Pick<Target, "destination">;

const DEEPEST_INDENT = 4;

/** The PDF's own bookmarks or, if it has none, the headings that the library found. */
export function Outline({ reading: { opening, viewing, goTo } }: { reading: Reading }) {
  const document = viewing?.document;
  const bookmarks = useLoad(async () => (document ? bookmarksOf(document) : []), [document?.loadingTask.docId]);
  return (
    <WhenLoaded of={bookmarks}>
      {(own) => {
        const headings: Entry[] = own.length ? own : opening.outline;
        if (!headings.length) return <Nothing text="It has no outline, and no headings were found." />;
        const page = viewing?.page ?? 0;
        const current =
          headings.find((entry) => entry.page === page) ?? headings.findLast((entry) => entry.page < page);
        return (
          <ul class="list">
            {headings.map((heading, index) => (
              <li key={index}>
                <button
                  type="button"
                  class="entry reader-heading"
                  style={{ "--indent": Math.min(heading.level - 1, DEEPEST_INDENT) }}
                  aria-current={heading === current || undefined}
                  onClick={() => goTo(targetOf(heading))}
                >
                  <span>{heading.title}</span>
                  <span class="soft">{printedPage(opening, heading.page).page_label || heading.page}</span>
                </button>
              </li>
            ))}
          </ul>
        );
      }}
    </WhenLoaded>
  );
}

function targetOf({ page, title, destination }: Entry): Target {
  return destination ? { page, destination } : { page, passage: title };
}

async function bookmarksOf(document: PDFDocumentProxy): Promise<Entry[]> {
  const flat = flattened((await document.getOutline().catch(() => null)) ?? [], 1);
  const pages = await Promise.all(flat.map(({ bookmark }) => pageOf(document, bookmark).catch(() => 0)));
  const headings = flat.map(({ bookmark, level }, index) => ({
    level,
    title: bookmark.title,
    destination: bookmark.dest,
    page: pages[index] ?? 0,
  }));
  return headings.filter((heading) => heading.page && heading.title.trim());
}

function flattened(bookmarks: Bookmark[], level: number): { bookmark: Bookmark; level: number }[] {
  return bookmarks.flatMap((bookmark) => [{ bookmark, level }, ...flattened(bookmark.items, level + 1)]);
}

/** 0 for a bookmark that leads out of the file. */
async function pageOf(document: PDFDocumentProxy, { dest }: Bookmark): Promise<number> {
  const destination = typeof dest === "string" ? await document.getDestination(dest) : dest;
  const page = destination?.[0];
  if (page === undefined || page === null) return 0;
  return 1 + (typeof page === "number" ? page : await document.getPageIndex(page));
}
