/** A message in which commands and settings stand between backticks, as they do in the server's. */
export function Message({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
