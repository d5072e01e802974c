import type { IconNode } from "lucide";
import type { ButtonHTMLAttributes, Ref, TargetedMouseEvent } from "preact";
import { useState } from "preact/hooks";
import { classes } from "../lib/format";
import { Icon } from "./Icon";

export interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "onClick" | "role" | "ref"> {
  variant?: "primary" | "danger" | "quiet" | "link";
  small?: boolean;
  icon?: IconNode;
  ref?: Ref<HTMLButtonElement>;
  /** While a returned promise is pending, further clicks are ignored. If it fails, a toast says why. */
  onClick?: (event: TargetedMouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({ variant, small, icon, onClick, children, class: extra, ...rest }: ButtonProps) {
  const [busy, setBusy] = useState(false);

  function click(event: TargetedMouseEvent<HTMLButtonElement>) {
    if (busy) return;
    const running = onClick?.(event);
    if (!(running instanceof Promise)) return;
    setBusy(true);
    running.finally(() => setBusy(false));
  }

  // A disabled button would lose the keyboard's focus, so a busy one only says that it is disabled.
  return (
    <button
      type="button"
      class={classes("button", variant, small && "small", extra)}
      aria-disabled={busy || undefined}
      onClick={click}
      {...rest}
    >
      {icon && <Icon of={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, class: extra, ...rest }: ButtonProps & { icon: IconNode; label: string }) {
  return <Button variant="quiet" class={classes("icon-only", extra)} aria-label={label} title={label} {...rest} />;
}
