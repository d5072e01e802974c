import "./settings.css";
import type { TargetedKeyboardEvent } from "preact";
import { useRef } from "preact/hooks";
import { counted } from "../lib/format";
import { useRoute } from "../lib/router";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Tabs } from "../ui/Tabs";
import { FormPage } from "./FormPage";
import { LedgerPage } from "./LedgerPage";
import { PromptsPage } from "./PromptsPage";
import { SourcesPage } from "./SourcesPage";
import { type Form, useForm } from "./useForm";

const PAGES = [
  { id: "sources", label: "Sources" },
  { id: "models", label: "Models", isForm: true },
  { id: "digest", label: "Digest", isForm: true },
  { id: "privacy", label: "Privacy", isForm: true },
  { id: "ledger", label: "Cloud ledger" },
  { id: "prompts", label: "Prompts" },
  { id: "advanced", label: "Advanced", isForm: true },
] as const;

export function SettingsView() {
  const { parts, go } = useRoute();
  const page = PAGES.find(({ id }) => id === parts[0]) ?? PAGES[0];
  const form = useForm();
  // The prompts stay once they have been opened, so that an unsaved edit survives a look at another tab.
  const hasPrompts = useRef(false);
  hasPrompts.current ||= page.id === "prompts";
  const changes = Object.keys(form.edits).length;

  function saveOnEnter(event: TargetedKeyboardEvent<HTMLElement>) {
    const isInField = event.target instanceof HTMLInputElement && !event.target.closest("dialog");
    if (event.key !== "Enter" || !isInField || event.defaultPrevented || event.isComposing || !changes) return;
    // Otherwise the same key would go on to press a button of the dialog that a save may open.
    event.preventDefault();
    form.save();
  }

  return (
    <div class="pane">
      <div class="scroll settings-scroll">
        <div class="column stack">
          <h1>Settings</h1>
          <Tabs label="Settings" tabs={PAGES} current={page.id} onChange={(id) => go([id])} />
          <div class="stack" role="tabpanel" aria-label={page.label} onKeyDown={saveOnEnter}>
            {page.id === "sources" && <SourcesPage />}
            {page.id === "ledger" && <LedgerPage />}
            {"isForm" in page && <FormPage key={page.id} page={page.id} form={form} />}
            <div class="stack" hidden={page.id !== "prompts"}>
              {hasPrompts.current && <PromptsPage />}
            </div>
          </div>
        </div>
      </div>
      {changes > 0 && (
        <footer class="settings-save">
          <div class="row">
            <p class="grow" role="status">
              {counted(changes, "unsaved change")}
            </p>
            <Button onClick={form.discard}>Discard</Button>
            <Button variant="primary" onClick={() => form.save()}>
              Save changes
            </Button>
          </div>
        </footer>
      )}
      {form.consequences.length > 0 && <Consequences key={form.consequences.join()} form={form} />}
    </div>
  );
}

function Consequences({ form }: { form: Form }) {
  const accept = () => form.save(form.consequences);
  return (
    <Dialog title="Before you save" action="Accept and save" onSubmit={accept} onClose={form.decline}>
      <ul class="settings-consequences">
        {form.consequences.map((consequence) => (
          <li key={consequence}>{consequence}</li>
        ))}
      </ul>
    </Dialog>
  );
}
