import { navigate } from "../lib/router";

export const focusSearch = () => navigate("#/search");

export function SearchView() {
  return null;
}
