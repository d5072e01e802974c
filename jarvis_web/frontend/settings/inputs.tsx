// The input for each kind of setting, apart from lists.
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Model } from "../chat/types";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { PathBrowser } from "./PathBrowser";
import type { InputProps } from "./types";

const PROVIDERS = {
  ollama: "Ollama",
  anthropic: "Anthropic (cloud)",
  openrouter: "OpenRouter (cloud)",
  openai: "OpenAI, or a compatible server",
};
const CHOICES: Record<string, string> = {
  true: "On",
  false: "Off",
  mon: "Monday",
  tue: "Tuesday",
  wed: "Wednesday",
  thu: "Thursday",
  fri: "Friday",
  sat: "Saturday",
  sun: "Sunday",
};

/** The models that can be called now. */
export const ModelsContext = createContext<Model[]>([]);

export function TextInput({ control, value, onChange, attributes }: InputProps<string>) {
  return (
    <input
      {...attributes}
      class={control.kind === "number" ? "settings-number" : undefined}
      inputMode={control.kind === "number" ? "numeric" : undefined}
      value={value}
      autocomplete="off"
      spellcheck={false}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function SwitchInput({ value, onChange, attributes }: InputProps<boolean>) {
  return (
    <input
      {...attributes}
      type="checkbox"
      checked={value}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

function Options({ value, onChange, attributes, options }: InputProps<string> & { options: Record<string, string> }) {
  return (
    <select {...attributes} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {Object.entries(options).map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function ChoiceInput(props: InputProps<string>) {
  const labelled = props.control.choices.map((choice) => [choice, CHOICES[choice] ?? choice]);
  return <Options {...props} options={Object.fromEntries(labelled)} />;
}

export function ModelInput(props: InputProps<string>) {
  const { key, value: stored } = props.control;
  const models = useContext(ModelsContext);
  const options: Record<string, string> = {};
  if (key !== "chat.provider") options[""] = "The chat's model";
  if (key === "digest.judge_model") options.none = "None";
  Object.assign(options, PROVIDERS);
  for (const { spec, local } of models) options[spec] = `${spec} (${local ? "local" : "cloud"})`;
  options[String(stored)] ??= String(stored);
  return <Options {...props} options={options} />;
}

/** A stored key never comes back from the server. An empty edit removes it. */
export function SecretInput({ control, value, onChange, attributes }: InputProps<string | undefined>) {
  const isKept = Boolean(control.value) && value !== "";
  const whenEmpty = control.value ? "It will be removed" : "Paste the key";
  return (
    <div class="settings-with-button">
      <input
        {...attributes}
        type="password"
        value={value ?? ""}
        placeholder={isKept ? "Set, and never shown" : whenEmpty}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value || undefined)}
      />
      {isKept && !control.variable && <Button onClick={() => onChange("")}>Remove</Button>}
    </div>
  );
}

export function FolderInput(props: InputProps<string>) {
  const [browsing, setBrowsing] = useState(false);
  return (
    <div class="settings-with-button">
      <TextInput {...props} />
      <Button disabled={props.attributes.disabled} onClick={() => setBrowsing(true)}>
        Browse…
      </Button>
      {browsing && (
        <Dialog
          title="Choose a folder"
          action="Choose"
          onSubmit={(form) => props.onChange(String(form.get("path")))}
          onClose={() => setBrowsing(false)}
        >
          <PathBrowser start={props.value} foldersOnly />
        </Dialog>
      )}
    </div>
  );
}
