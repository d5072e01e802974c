import { X } from "lucide";
import { classes } from "../lib/format";
import { useStore } from "../lib/store";
import { dismiss, type Toast, toasts } from "../lib/toasts";
import { Button, IconButton } from "../ui/Button";
import { Message } from "../ui/Message";

function act(shown: Toast): unknown {
  dismiss(shown);
  return shown.action?.run();
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {useStore(toasts).map((shown) => (
        <div key={shown.text} class={classes("toast", shown.tone && "failed")}>
          <p class="grow">
            <Message text={shown.text} />
          </p>
          {shown.action && (
            <Button small onClick={() => act(shown)}>
              {shown.action.label}
            </Button>
          )}
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
