/** Asks for the literature note of each of these papers. */
export function WriteNotesButton(_: { docIds: string[] }) {
  return null;
}
