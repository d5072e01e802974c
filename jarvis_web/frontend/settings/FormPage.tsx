// One page of settings. The server says which there are, so a new setting needs nothing here.
import { useEffect, useId, useRef } from "preact/hooks";
import type { Model } from "../chat/types";
import type { ModelReply } from "../chat/useModel";
import { api } from "../lib/api";
import { classes } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { WhereBadge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Message } from "../ui/Message";
import { ErrorState, Notice, Working } from "../ui/States";
import { ChoiceInput, FolderInput, ModelInput, ModelsContext, SecretInput, SwitchInput, TextInput } from "./inputs";
import { ListInput } from "./ListInput";
import type { Control, InputProps, Value } from "./types";
import type { Form } from "./useForm";

const TEXT_INPUTS = { text: TextInput, number: TextInput, choice: ChoiceInput, model: ModelInput, folder: FolderInput };

export function FormPage({ page, form }: { page: string; form: Form }) {
  const groups = form.groups.filter((group) => group.page === page);
  const needsModels = groups.some((group) => group.controls.some(({ kind }) => kind === "model"));
  const { data: models = [] } = useLoad(
    async (signal) => (needsModels ? api.get<Model[]>("models", {}, signal) : []),
    [needsModels, form.resets],
  );
  const root = useRef<HTMLDivElement>(null);

  const hasFaults = Object.keys(form.faults).length > 0;
  useEffect(() => {
    if (hasFaults) root.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  }, [hasFaults]);

  if (form.error) return <ErrorState error={form.error} retry={form.reload} />;
  if (!form.data) return <Working />;
  return (
    <ModelsContext.Provider value={models}>
      <div key={form.resets} ref={root} class="stack settings-groups">
        {page === "models" && <ModelState />}
        {groups.map((group) => (
          <section key={group.name} class="card settings-group" aria-label={group.name}>
            <header>
              <h2>{group.name}</h2>
              {group.about && (
                <p class="soft">
                  <Message text={group.about} />
                </p>
              )}
            </header>
            {group.controls.map((control) => (
              <Row key={control.key} control={control} form={form} />
            ))}
          </section>
        ))}
      </div>
    </ModelsContext.Provider>
  );
}

/** Whether the saved settings give a model that can be called. No cloud is contacted to find out. */
function ModelState() {
  const { data, loading, reload } = useLoad((signal) => api.post<ModelReply>("model", {}, signal), []);
  if (data && "spec" in data) {
    return (
      <Notice>
        New conversations use {data.spec}. <WhereBadge local={data.local} />
      </Notice>
    );
  }
  return (
    <Notice
      tone={data ? "warn" : "neutral"}
      text={data ? `No model is ready. ${data.refused}` : "Looking for the model…"}
    >
      {data && (
        <Button small aria-disabled={loading} onClick={reload}>
          Look again
        </Button>
      )}
    </Notice>
  );
}

function Row({ control, form }: { control: Control; form: Form }) {
  const id = useId();
  const fault = form.faults[control.key];
  const attributes: InputProps<never>["attributes"] = {
    id,
    disabled: Boolean(control.variable),
    "aria-describedby": `${id}-meaning ${id}-remark`,
    "aria-invalid": fault ? true : undefined,
  };
  const edited = form.edits[control.key]?.value;
  const onChange = (value: Value | undefined) => form.edit(control, value);
  const setElsewhere = control.variable && `Set by \`${control.variable}\`, where Jarvis was started.`;
  return (
    <div class={classes("settings-row", edited !== undefined && "edited")}>
      <div>
        <label for={id} title={control.key}>
          {control.label}
        </label>
        <p id={`${id}-meaning`} class="soft">
          <Message text={control.meaning} />
        </p>
      </div>
      <div class="settings-control">
        <Input control={control} value={edited} onChange={onChange} attributes={attributes} />
        <p id={`${id}-remark`} class={classes("soft", fault && "settings-fault")} role={fault ? "alert" : undefined}>
          {(fault || setElsewhere) && <Message text={fault || setElsewhere || ""} />}
        </p>
      </div>
    </div>
  );
}

/** `value` is the edit, if there is one. */
function Input({ value: edited, ...props }: InputProps<Value | undefined>) {
  const { kind } = props.control;
  const value = edited ?? props.control.value ?? "";
  if (kind === "secret") return <SecretInput {...props} value={edited === undefined ? undefined : String(edited)} />;
  if (kind === "switch") return <SwitchInput {...props} value={value === true} />;
  if (kind === "list") return <ListInput {...props} value={Array.isArray(value) ? value : []} />;
  const Chosen = TEXT_INPUTS[kind];
  return <Chosen {...props} value={String(value)} />;
}
