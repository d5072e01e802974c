// The edits of every page of settings. They are saved together, and last through a look at another tab.
import { useEffect, useState } from "preact/hooks";
import { forgetTabModel } from "../chat/tabModel";
import { api } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { useRoute } from "../lib/router";
import { refreshStatus } from "../lib/status";
import { toast } from "../lib/toasts";
import type { Control, Group, Value } from "./types";

type Edits = Record<string, { value: Value; was: Value | null }>;

interface Outcome {
  saved: boolean;
  faults: Record<string, string>;
  consequences: string[];
}

function without<T>(record: Record<string, T>, key: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
}

/** Inputs give text, so a number or a flag is the same as its text. */
const isSame = (value: Value, stored: Value | null) =>
  Array.isArray(value) ? JSON.stringify(value) === JSON.stringify(stored) : String(value) === String(stored ?? "");

/** Has the browser ask before the page is closed. */
export function useLeaveWarning(isNeeded: boolean): void {
  useEffect(() => {
    if (!isNeeded) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isNeeded]);
}

export function useForm() {
  const { active, parts, go } = useRoute();
  const loaded = useLoad((signal) => api.get<Group[]>("settings/form", {}, signal), [active, parts[0]]);
  const [edits, setEdits] = useState<Edits>({});
  const [faults, setFaults] = useState<Record<string, string>>({});
  const [consequences, setConsequences] = useState<string[]>([]);
  const [resets, setResets] = useState(0);
  const groups = loaded.data ?? [];
  useLeaveWarning(Object.keys(edits).length > 0);

  /** Undefined takes the edit back. */
  function edit({ key, value: stored }: Control, value: Value | undefined) {
    setFaults((old) => without(old, key));
    setEdits((old) => {
      if (value === undefined || isSame(value, stored)) return without(old, key);
      return { ...old, [key]: { value, was: old[key]?.was ?? stored } };
    });
  }

  function discard() {
    setEdits({});
    setFaults({});
    setResets((count) => count + 1);
  }

  function showFaults(found: Record<string, string>) {
    setFaults(found);
    // The person has now been told of any change made elsewhere, so the next save may replace it.
    const told = Object.entries(edits).map(([key, edited]) => [key, key in found ? { ...edited, was: null } : edited]);
    setEdits(Object.fromEntries(told));
    const pages = groups.filter((group) => group.controls.some(({ key }) => key in found)).map(({ page }) => page);
    if (pages[0] && !pages.includes(parts[0] ?? "")) go([pages[0]]);
  }

  async function save(accepted: string[] = []) {
    const outcome = await api.patch<Outcome>("settings", { changes: edits, accepted });
    setConsequences(outcome.consequences);
    if (!outcome.saved) return showFaults(outcome.faults);
    if ("chat.provider" in edits) forgetTabModel();
    discard();
    loaded.reload();
    refreshStatus();
    toast("Saved.");
  }

  /** A newer list, which a save has just brought, stays. */
  const decline = () => setConsequences((shown) => (shown === consequences ? [] : shown));
  return { ...loaded, groups, edits, faults, consequences, resets, edit, discard, save, decline };
}

export type Form = ReturnType<typeof useForm>;
