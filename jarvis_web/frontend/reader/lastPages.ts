// The page at which each document was left, as this browser remembers it.

const keyOf = (docId: string) => `last-page-${docId}`;

export const lastPage = (docId: string) => Number(localStorage.getItem(keyOf(docId))) || 1;

export function rememberPage(docId: string, page: number): void {
  if (page > 1) localStorage.setItem(keyOf(docId), String(page));
  else localStorage.removeItem(keyOf(docId));
}
