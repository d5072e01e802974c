import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad, useStored } from "../lib/hooks";
import { href } from "../lib/router";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { Notice, Working } from "../ui/States";
import type { Paper } from "./table";
import { type Model, type Task, unanswered } from "./useAnswering";

interface AnswerDialogProps {
  papers: Paper[];
  questions: string[];
  onStart: (tasks: Task[], model: Model) => void;
  onClose: () => void;
}

/** Says how many calls the answers take, and where they go, before any is made. */
export function AnswerDialog({ papers, questions, onStart, onClose }: AnswerDialogProps) {
  const { data: models, error } = useLoad((signal) => api.get<Model[]>("models", {}, signal), []);
  const [preferred, prefer] = useStored("evidence-model", "");
  const model = models?.find(({ spec }) => spec === preferred) ?? models?.find(({ local }) => local) ?? models?.[0];
  const readable = papers.filter((paper) => model?.local || paper.visibility === "public");
  const tasks = model ? unanswered(readable, questions, model) : [];
  const labels = models?.map(({ spec, local }) => [spec, `${spec} (${local ? "local" : "cloud"})`]) ?? [];
  return (
    <Dialog
      title="Add short answers"
      action={tasks.length ? `Make ${counted(tasks.length, "call")}` : undefined}
      onSubmit={() => model && onStart(tasks, model)}
      onClose={onClose}
    >
      <p>
        A model reads each passage and answers in a few words. You see an answer as such only if the passage has its
        words and numbers. Weak matches are left out.
      </p>
      {error && <Notice tone="bad" text={error} />}
      {!models && !error && <Working text="Looking for models…" />}
      {models?.length === 0 && (
        <Notice tone="warn" text="No model is set up. Start Ollama, or add a provider's key.">
          <a href={href("settings")} onClick={onClose}>
            Open Settings
          </a>
        </Notice>
      )}
      {model && (
        <>
          <Field label="Model">
            <Select value={model.spec} options={Object.fromEntries(labels)} onChange={prefer} />
          </Field>
          <Notice
            tone={model.local || !tasks.length ? "neutral" : "warn"}
            text={consequences(model, tasks.length, papers.length - readable.length)}
          />
        </>
      )}
    </Dialog>
  );
}

function consequences(model: Model, calls: number, withheld: number): string {
  const leftOut = withheld ? ` Private papers are not sent, and this table has ${withheld}.` : "";
  if (!calls) return `No cell is left for this model to answer.${leftOut}`;
  if (model.local) return `It takes ${counted(calls, "call")}, and nothing goes to a cloud.`;
  return `It takes ${counted(calls, "call")}, and the provider may charge for each.${leftOut}`;
}
