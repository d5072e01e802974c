import { Check, Plus } from "lucide";
import { useState } from "preact/hooks";
import { api, queryString } from "../../lib/api";
import { type ChangeRequest, outcomeOf } from "../../lib/status";
import { toast } from "../../lib/toasts";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Notice } from "../../ui/States";
import type { Reference } from "../types";

const FROM_PRIVATE = "The paper that cites this is private. Adding it sends this identifier to an outside service.";

/** Adds a cited work at one click, or asks first if it has no identifier or the citing paper is private. */
export function AddReference({ reference, isPrivate }: { reference: Reference; isPrivate: boolean }) {
  const [state, setState] = useState<"idle" | "asking" | "adding" | "added">("idle");
  const identifier = reference.doi ?? reference.arxiv_id;

  async function add(target: string, keepPrivate: boolean) {
    const request = await api.post<ChangeRequest>("documents", { target, private: keepPrivate });
    setState("adding");
    void outcomeOf(request).then((ended) => {
      const hasFailed = ended?.state === "failed";
      setState(hasFailed ? "idle" : "added");
      if (ended?.message) toast(ended.message, hasFailed ? { tone: "bad" } : {});
    });
  }

  function click() {
    if (state !== "idle") return;
    return identifier && !isPrivate ? add(identifier, false) : setState("asking");
  }

  const offer = identifier && !isPrivate ? "Add to library" : "Add to library…";
  return (
    <>
      <Button small icon={state === "added" ? Check : Plus} onClick={click}>
        {{ idle: offer, asking: offer, adding: "Adding…", added: "Added" }[state]}
      </Button>
      {state === "asking" && (
        <Dialog
          title="Add to library"
          action="Add"
          onSubmit={(form) => add(String(form.get("target")), isPrivate)}
          onClose={() => setState((now) => (now === "asking" ? "idle" : now))}
        >
          <p class="quote">{reference.text}</p>
          {isPrivate && <Notice tone="warn" text={FROM_PRIVATE} />}
          <Field label="DOI, arXiv id or URL">
            <input name="target" required defaultValue={identifier ?? ""} autocomplete="off" />
          </Field>
          {!identifier && !isPrivate && (
            <p class="soft">
              The reference gives none.{" "}
              <a href={crossrefSearch(reference)} target="_blank" rel="noreferrer">
                Look it up at Crossref
              </a>
              , and paste its DOI here.
            </p>
          )}
        </Dialog>
      )}
    </>
  );
}

function crossrefSearch({ text }: Reference): string {
  return `https://search.crossref.org/search/works${queryString({ q: text, from_ui: "yes" })}`;
}
