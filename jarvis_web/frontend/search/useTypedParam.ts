import { useRef } from "preact/hooks";
import { currentPlace, currentRoute, urlOf, useRoute } from "../lib/router";

// After this long without a key, what is typed next counts as another search.
const PAUSE_MILLISECONDS = 3000;

const presentUrl = () => urlOf(currentRoute.value, currentPlace.value);

/** A parameter of the URL that a field edits. One run of typing makes one entry in the history. */
export function useTypedParam(name: string): [string, (value: string) => void] {
  const { params, setParams } = useRoute();
  const lastKey = useRef({ url: "", at: 0 });

  function type(value: string) {
    const { url, at } = lastKey.current;
    setParams({ [name]: value }, { replace: url === presentUrl() && Date.now() - at < PAUSE_MILLISECONDS });
    lastKey.current = { url: presentUrl(), at: Date.now() };
  }

  return [params.get(name) ?? "", type];
}
