export type Format = "markdown" | "latex" | "other";

export function formatOf(name: string): Format {
  if (/\.md$/i.test(name)) return "markdown";
  return /\.tex$/i.test(name) ? "latex" : "other";
}

export function isImage(name: string): boolean {
  return /\.(png|jpe?g|pdf)$/i.test(name);
}

export function filePath(draft: string, name: string): string {
  return `drafts/${draft}/files/${encodeURIComponent(name)}`;
}

export function imagePath(draft: string, name: string): string {
  return `drafts/${draft}/images/${encodeURIComponent(name)}`;
}
