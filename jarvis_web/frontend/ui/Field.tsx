import type { ComponentChildren } from "preact";
import { Message } from "./Message";

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  /** One input, select or textarea. */
  children: ComponentChildren;
}

export function Field({ label, hint, error, children }: FieldProps) {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {(error || hint) && (
        <small class={error ? "bad" : undefined} role={error ? "alert" : undefined}>
          <Message text={error || hint || ""} />
        </small>
      )}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  title?: string;
  disabled?: boolean;
}

export function Checkbox({ label, checked, onChange, title, disabled }: CheckboxProps) {
  return (
    <label class="check" title={title}>
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface SelectProps {
  /** The accessible name. Leave it out inside a Field. */
  label?: string;
  value: string;
  /** The label of each value. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {Object.entries(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
