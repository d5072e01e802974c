import type { Place } from "../lib/router";

export function Reader(_props: { place: Place }) {
  return null;
}
