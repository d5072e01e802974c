// Small pieces of wording that several views share.

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

export const joined = (...parts: (string | number | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");

export const classes = (...names: unknown[]) => names.filter((name) => typeof name === "string" && name).join(" ");

export function byline({ authors, year }: { authors: string[]; year?: number | null }): string {
  return joined(authors.length > 2 ? `${authors[0]} et al.` : authors.join(" and "), year);
}

/** The printed number comes first, since that is the one to cite. */
export function pageName({ page, page_label }: { page?: number | null; page_label?: string | null }): string {
  if (!page) return "";
  return page_label && page_label !== `${page}` ? `page ${page_label} (PDF page ${page})` : `page ${page}`;
}

/** `time` is an ISO date or milliseconds since 1970. */
export const moment = (time: string | number) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
