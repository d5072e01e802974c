// What the page says while the server is stopped, or has been restarted with a new link.
import { Lock, Unplug } from "lucide";
import { useState } from "preact/hooks";
import { connection } from "../lib/api";
import { refreshStatus } from "../lib/status";
import { useStore } from "../lib/store";
import { takeToken } from "../lib/token";
import { Empty, Notice } from "../ui/States";

const DOWN = "Jarvis does not answer. Is `jarvis web` still running?";

function LinkField() {
  const [isWrong, setWrong] = useState(false);
  return (
    <>
      <input
        aria-label="The link that jarvis web printed"
        placeholder="Or paste the link here"
        autocomplete="off"
        aria-invalid={isWrong}
        onInput={({ currentTarget }) => setWrong(currentTarget.value !== "" && !takeToken(currentTarget.value))}
      />
      {isWrong && <small role="alert">Paste the whole link, with its #token= part.</small>}
    </>
  );
}

/** The views stay on screen beneath it, so nothing typed is lost. */
export function ConnectionBanner() {
  const state = useStore(connection);
  if (state === "open") return null;
  return (
    <div class="connection" role="alert">
      {state === "down" ? (
        <Notice tone="warn" text={`${DOWN} Keep this tab open, and it will carry on where it is.`} />
      ) : (
        <Notice tone="warn" text="Jarvis has restarted. Open the new link that `jarvis web` printed, in any tab.">
          <LinkField />
        </Notice>
      )}
    </div>
  );
}

export function StartScreen({ state, failure }: { state: typeof connection.value; failure: string }) {
  const problem = state === "down" ? DOWN : failure;
  return (
    <main class="view">
      <h1 class="unseen">Jarvis</h1>
      {state === "signed out" ? (
        <Empty icon={Lock} title="Not signed in" text="Open the link that `jarvis web` printed.">
          <LinkField />
        </Empty>
      ) : (
        problem && (
          <Empty icon={Unplug} title="Jarvis cannot start" text={problem}>
            <button type="button" class="button" onClick={refreshStatus}>
              Try again
            </button>
          </Empty>
        )
      )}
    </main>
  );
}
