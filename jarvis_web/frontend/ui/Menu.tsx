import { ChevronDown, Ellipsis, type IconNode } from "lucide";
import type { TargetedKeyboardEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes } from "../lib/format";
import { Button, IconButton } from "./Button";
import { Icon } from "./Icon";
import { moveFocus } from "./keys";

export interface MenuItem {
  label: string;
  run: () => unknown;
  icon?: IconNode;
  danger?: boolean;
}

interface MenuProps {
  label: string;
  /** False entries are left out, so that an item can be conditional. */
  items: (MenuItem | false)[];
  icon?: IconNode;
  /** Whether the button shows its label. Otherwise it shows only an icon. */
  labelled?: boolean;
}

const MARGIN = 8;

function placeUnder(menu: HTMLElement, button: Element): void {
  const { right, bottom } = button.getBoundingClientRect();
  menu.style.left = `${Math.max(right - menu.offsetWidth, MARGIN)}px`;
  menu.style.top = `${Math.max(Math.min(bottom + 4, innerHeight - menu.offsetHeight - MARGIN), MARGIN)}px`;
}

export function Menu({ label, items, icon, labelled }: MenuProps) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    if (!open) return;
    // The popover is still hidden at this point, so it has no size and cannot take the focus.
    const frame = requestAnimationFrame(() => {
      if (!menu.current || !button.current) return;
      placeUnder(menu.current, button.current);
      menu.current.querySelector("button")?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [open]);

  function close() {
    menu.current?.hidePopover();
    button.current?.focus();
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.key === "Tab") close();
    else moveFocus(event, [...event.currentTarget.querySelectorAll("button")], "column");
  }

  function choose(item: MenuItem) {
    close();
    item.run();
  }

  const trigger = { ref: button, popovertarget: id, "aria-haspopup": "menu", "aria-expanded": open } as const;
  const shown = open ? items.filter((item) => item !== false) : [];
  return (
    <>
      {labelled ? (
        <Button icon={icon} {...trigger}>
          {label}
          <Icon of={ChevronDown} />
        </Button>
      ) : (
        <IconButton icon={icon ?? Ellipsis} label={label} {...trigger} />
      )}
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        role="menu"
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={onKeyDown}
      >
        {shown.map((item) => (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            class={classes(item.danger && "bad")}
            onClick={() => choose(item)}
          >
            {item.icon && <Icon of={item.icon} />}
            {item.label}
          </button>
        ))}
      </div>
    </>
  );
}
