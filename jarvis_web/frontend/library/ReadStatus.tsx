import { useLayoutEffect, useState } from "preact/hooks";
import { outcomeOf } from "../lib/status";
import { toast, toastError } from "../lib/toasts";
import { Select } from "../ui/Field";
import { askForLabels, READ_STATUSES } from "./labels";

/** Shows the chosen status at once, though a sync has yet to store it. */
export function ReadStatus({ docId, stored }: { docId: string; stored: string }) {
  const [shown, setShown] = useState(stored);
  useLayoutEffect(() => setShown(stored), [stored]);

  async function choose(status: string) {
    setShown(status);
    try {
      const outcome = await outcomeOf(await askForLabels([docId], { status }));
      if (outcome?.state !== "failed") return;
      toast(outcome.message, { tone: "bad" });
    } catch (error) {
      toastError(error);
    }
    setShown(stored);
  }

  return <Select label="Read status" value={shown} options={READ_STATUSES} onChange={choose} />;
}
