import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, messageOf } from "../lib/api";
import { classes } from "../lib/format";
import { useRoute } from "../lib/router";
import { Button } from "./Button";
import { Notice } from "./States";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** The label of the main button. Without one, the dialog only has Close. */
  action?: string;
  /** The dialog closes once this has worked. If it throws, the dialog stays open and says why. */
  onSubmit?: (form: FormData) => unknown;
  danger?: boolean;
  wide?: boolean;
  children?: ComponentChildren;
}

/** A modal form, open for as long as it is drawn. */
export function Dialog({ title, onClose, action, onSubmit, danger, wide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to what had it.
    return () => element?.close();
  }, []);

  // Back can hide the view beneath, and a hidden modal would block the whole page.
  const { active } = useRoute();
  useLayoutEffect(() => {
    if (!active) dialog.current?.close();
  }, [active]);

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    event.stopPropagation();
    if (busy || !action) return;
    setBusy(true);
    try {
      await onSubmit?.(new FormData(event.currentTarget));
      onClose();
    } catch (failure) {
      if (!(failure instanceof ApiError)) console.error(failure);
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  return (
    <dialog ref={dialog} class={classes("modal", wide && "wide")} aria-labelledby={heading} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        {children}
        {error && <Notice tone="bad" text={error} />}
        <div class="row actions">
          <Button onClick={onClose}>{action ? "Cancel" : "Close"}</Button>
          {action && (
            <Button type="submit" variant={danger ? "danger" : "primary"} aria-disabled={busy || undefined}>
              {action}
            </Button>
          )}
        </div>
      </form>
    </dialog>
  );
}
