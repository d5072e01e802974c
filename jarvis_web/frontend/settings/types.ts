// The form of the settings, as the server lays it out.

export type Value = string | number | boolean | string[];

export interface Control {
  key: string;
  label: string;
  meaning: string;
  kind: "switch" | "number" | "choice" | "list" | "folder" | "model" | "secret" | "text";
  value: Value | null;
  default: Value | null;
  choices: string[];
  /** The environment variable that sets it, so that it cannot be changed here. */
  variable: string | null;
}

export interface Group {
  page: string;
  name: string;
  about: string;
  controls: Control[];
}

/** What every kind of input is given. */
export interface InputProps<T> {
  control: Control;
  value: T;
  onChange: (value: Value | undefined) => void;
  attributes: { id: string; disabled: boolean; "aria-describedby": string; "aria-invalid"?: true };
}
