import type { ComponentChildren } from "preact";
import type { Loaded } from "../../lib/hooks";
import { Button } from "../../ui/Button";
import { Message } from "../../ui/Message";
import { Notice, Working } from "../../ui/States";

/** Shows a list once it has loaded, or why it has not. */
export function WhenLoaded<T>({ of, children }: { of: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (of.data !== undefined) return <>{children(of.data)}</>;
  if (!of.error) return <Working />;
  return (
    <Notice tone="bad" text={of.error}>
      <Button small onClick={of.reload}>
        Try again
      </Button>
    </Notice>
  );
}

export function Nothing({ text }: { text: string }) {
  return (
    <p class="reader-nothing soft">
      <Message text={text} />
    </p>
  );
}
