import { ArrowUp, Square } from "lucide";
import type { TargetedKeyboardEvent, TargetedMouseEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { currentPlace, useRoute } from "../lib/router";
import { Button } from "../ui/Button";

interface ComposerProps {
  text: string;
  onInput: (text: string) => void;
  onSend: () => void;
  /** Present while an answer is being written. */
  onStop?: () => unknown;
}

export function Composer({ text, onInput, onSend, onStop }: ComposerProps) {
  const { active, parts } = useRoute();
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    if (active && !currentPlace.value) box.current?.focus();
  }, [active, parts[0]]);

  function sendOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!onStop) onSend();
  }

  function press(event: TargetedMouseEvent<HTMLButtonElement>) {
    box.current?.focus();
    // The second click of a double click would undo the first.
    if (event.detail < 2) (onStop ?? onSend)();
  }

  return (
    <div class="chat-composer">
      <textarea
        ref={box}
        rows={1}
        aria-label="Message"
        placeholder="Ask your library"
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={sendOnEnter}
      />
      <Button variant={onStop ? undefined : "primary"} icon={onStop ? Square : ArrowUp} onClick={press}>
        {onStop ? "Stop" : "Send"}
      </Button>
    </div>
  );
}
