import { X } from "lucide";
import type { TargetedClipboardEvent, TargetedKeyboardEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { SUGGESTIONS } from "./suggestions";
import type { InputProps } from "./types";

// Sentences, names and paths have commas of their own.
const HAS_SHORT_ENTRIES = /(categories|keywords|journals|muted|hosts)$/;

/** A list as chips. What is still being typed counts as its last entry, so that a save never drops it. */
export function ListInput({ control, value, onChange, attributes }: InputProps<string[]>) {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const entries = typed ? value.slice(0, -1) : value;
  const suggestions = SUGGESTIONS[control.key];

  function type(text: string) {
    setTyped(text);
    onChange(text ? [...entries, text] : entries);
  }

  function add(text: string, to = entries) {
    const separators = HAS_SHORT_ENTRIES.test(control.key) ? /[,;\n]/ : /\n/;
    const added = text.split(separators).map((entry) => entry.trim());
    setTyped("");
    onChange([...new Set([...to, ...added.filter(Boolean)])]);
  }

  function remove(entry: string) {
    const others = entries.filter((other) => other !== entry);
    add(typed, others);
    input.current?.focus();
  }

  function addOnEnter(event: TargetedKeyboardEvent<HTMLInputElement>) {
    if (event.key !== "Enter" || !typed || event.isComposing) return;
    event.preventDefault();
    add(typed);
  }

  function addPastedLines(event: TargetedClipboardEvent<HTMLInputElement>) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    add(`${typed}\n${pasted}`);
  }

  return (
    <>
      <input
        {...attributes}
        ref={input}
        value={typed}
        list={suggestions && `${attributes.id}-suggestions`}
        placeholder="Type one, and press Enter"
        autocomplete="off"
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={addOnEnter}
        onPaste={addPastedLines}
        onBlur={() => typed && add(typed)}
      />
      {suggestions && (
        <datalist id={`${attributes.id}-suggestions`}>
          {Object.entries(suggestions).map(([name, meaning]) => (
            <option key={name} value={name} label={meaning || undefined} />
          ))}
        </datalist>
      )}
      {entries.length > 0 && (
        <ul class="settings-chips">
          {entries.map((entry) => (
            <li key={entry} title={suggestions?.[entry]}>
              {entry}
              <button type="button" aria-label={`Remove ${entry}`} onClick={() => remove(entry)}>
                <Icon of={X} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
