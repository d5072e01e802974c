import type { TargetedKeyboardEvent } from "preact";
import { moveFocus } from "./keys";

export interface Tab<Id extends string> {
  id: Id;
  label: string;
  count?: number;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly Tab<Id>[];
  current: Id;
  onChange: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, current, onChange }: TabsProps<Id>) {
  function chooseByKey(event: TargetedKeyboardEvent<HTMLElement>) {
    moveFocus(event, [...event.currentTarget.querySelectorAll("button")], "row")?.click();
  }

  const stop = tabs.some((tab) => tab.id === current) ? current : tabs[0]?.id;
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={chooseByKey}>
      {tabs.map((tab) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === current}
          tabIndex={tab.id === stop ? 0 : -1}
          onClick={() => onChange(tab.id)}
        >
          {tab.label}
          {tab.count ? <span class="count"> {tab.count.toLocaleString()}</span> : null}
        </button>
      ))}
    </div>
  );
}
