import { PanelLeft } from "lucide";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { classes } from "../lib/format";
import { useRoute } from "../lib/router";
import { IconButton } from "./Button";

const SideContext = createContext({ label: "", open: false, toggle: () => {} });

interface SplitProps {
  label: string;
  side: ComponentChildren;
  children: ComponentChildren;
}

/** A list beside a pane. Where there is little room the list folds away, and a `SideToggle` in the pane opens it. */
export function Split({ label, side, children }: SplitProps) {
  const [open, setOpen] = useState(false);
  const path = useRoute().parts.join("/");
  useEffect(() => setOpen(false), [path]);
  return (
    <SideContext.Provider value={{ label, open, toggle: () => setOpen(!open) }}>
      <div class={classes("split", open && "side-open")}>
        <nav class="side" aria-label={label}>
          {side}
        </nav>
        <div class="pane">{children}</div>
      </div>
    </SideContext.Provider>
  );
}

export function SideToggle() {
  const { label, open, toggle } = useContext(SideContext);
  return <IconButton class="side-toggle" icon={PanelLeft} label={label} aria-expanded={open} onClick={toggle} />;
}
