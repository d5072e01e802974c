// What a view shows instead of, or above, its content.
import { CircleAlert, type IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { classes } from "../lib/format";
import type { Tone } from "./Badge";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { Message } from "./Message";

interface EmptyProps {
  icon: IconNode;
  title: string;
  text?: string;
  /** Buttons or links for the next step. */
  children?: ComponentChildren;
}

export function Empty({ icon, title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon of={icon} />
      <h2>{title}</h2>
      {text && (
        <p>
          <Message text={text} />
        </p>
      )}
      {children && <div class="row">{children}</div>}
    </div>
  );
}

interface ErrorStateProps {
  title?: string;
  error: string;
  retry?: () => unknown;
}

export function ErrorState({ title = "That did not load", error, retry }: ErrorStateProps) {
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title={title} text={error}>
        {retry && <Button onClick={retry}>Try again</Button>}
      </Empty>
    </div>
  );
}

export function Notice({ tone, text, children }: { tone?: Tone; text?: string; children?: ComponentChildren }) {
  return (
    <div class={classes("notice", tone)} role={tone === "bad" ? "alert" : undefined}>
      {text && (
        <p class="grow">
          <Message text={text} />
        </p>
      )}
      {children}
    </div>
  );
}

/** It fades in late, so that a quick load shows nothing. */
export function Working({ text = "Loading…" }: { text?: string }) {
  return (
    <p class="working" role="status">
      <span class="spinner" />
      {text}
    </p>
  );
}
