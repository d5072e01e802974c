export function DigestView() {
  return null;
}
