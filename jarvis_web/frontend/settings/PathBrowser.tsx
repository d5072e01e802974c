import { CornerLeftUp, FileText, Folder } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useDebounced, useLoad } from "../lib/hooks";
import { Field } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { moveFocus } from "../ui/keys";

const TYPING_MILLISECONDS = 200;

interface Listing {
  path: string;
  parent: string | null;
  entries: { name: string; path: string; is_folder: boolean }[];
  left_out: number;
}

/** A field named `path`, which can be typed in or filled by walking through this machine's folders. */
export function PathBrowser({ start = "", foldersOnly }: { start?: string; foldersOnly?: boolean }) {
  const [path, setPath] = useState(start);
  const settled = useDebounced(path, TYPING_MILLISECONDS);
  const { data } = useLoad((signal) => api.get<Listing>("folders", { path: settled }, signal), [settled]);
  const list = useRef<HTMLUListElement>(null);
  const isWalking = useRef(false);

  // The button that was pressed has gone with its folder's list.
  useLayoutEffect(() => {
    if (isWalking.current) list.current?.querySelector("button")?.focus();
  }, [data?.path]);

  function choose(chosen: string, walking: boolean) {
    isWalking.current = walking;
    setPath(chosen);
  }

  function moveByKey(event: TargetedKeyboardEvent<HTMLElement>) {
    moveFocus(event, [...event.currentTarget.querySelectorAll("button")], "column");
  }

  const rows = (data?.entries ?? [])
    .filter((entry) => entry.is_folder || !foldersOnly)
    .map((entry) => ({ ...entry, icon: entry.is_folder ? Folder : FileText }));
  if (data?.parent) rows.unshift({ name: "Up one folder", path: data.parent, is_folder: true, icon: CornerLeftUp });
  return (
    <>
      <Field label="Path">
        <input
          name="path"
          value={path}
          placeholder="Paste a path, or pick below"
          autocomplete="off"
          spellcheck={false}
          required
          onInput={(event) => choose(event.currentTarget.value, false)}
        />
      </Field>
      <div class="settings-browser">
        <p class="soft clip">{data?.path}</p>
        <ul ref={list} class="list" aria-label="What is in this folder" onKeyDown={moveByKey}>
          {rows.map((row, index) => (
            <li key={row.path}>
              <button type="button" tabIndex={index ? -1 : 0} onClick={() => choose(row.path, true)}>
                <Icon of={row.icon} />
                <span class="clip">{row.name}</span>
              </button>
            </li>
          ))}
          {data?.left_out ? <li class="soft">{counted(data.left_out, "more entry", "more entries")}</li> : null}
        </ul>
      </div>
    </>
  );
}
