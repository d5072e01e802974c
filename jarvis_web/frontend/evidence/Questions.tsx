// Adding a question, and editing one.
import { Plus } from "lucide";
import type { TargetedClipboardEvent, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { ApiError, messageOf } from "../lib/api";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Notice } from "../ui/States";
import { tidied } from "./table";

interface QuestionsProps {
  questions: string[];
  /** Throws if there are too many, or one is too long. */
  onChange: (questions: string[]) => void;
}

export function QuestionForm({ questions, onChange }: QuestionsProps) {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState("");

  function add(lines: string[]) {
    const all = tidied([...questions, ...lines]);
    if (all.length === questions.length) {
      setError(tidied(lines).length ? "The table has that question already." : "Type a question first.");
      return;
    }
    try {
      onChange(all);
      type("");
    } catch (failure) {
      setError(messageOf(failure));
    }
  }

  function type(text: string) {
    setTyped(text);
    setError("");
  }

  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    add([typed]);
  }

  /** A pasted list becomes a question for each line, or for each cell of a spreadsheet's row. */
  function paste(event: TargetedClipboardEvent<HTMLInputElement>) {
    const lines = tidied(event.clipboardData?.getData("text").split(/[\r\n\t]/) ?? []);
    if (lines.length < 2 || typed) return;
    event.preventDefault();
    add(lines);
  }

  return (
    <form class="row evidence-ask" onSubmit={submit}>
      <input
        class="grow"
        aria-label="Question"
        placeholder={questions.length ? "Ask another question of every paper" : "Ask a question of every paper"}
        autocomplete="off"
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
        onPaste={paste}
      />
      <Button type="submit" variant="primary" icon={Plus}>
        Add question
      </Button>
      {error && <Notice tone="bad" text={error} />}
    </form>
  );
}

type EditProps = QuestionsProps & { question: string; onClose: () => void };

export function EditDialog({ question, questions, onChange, onClose }: EditProps) {
  function save(form: FormData) {
    const [edited] = tidied([String(form.get("question"))]);
    if (!edited) throw new ApiError("The question has no words. Write it out, or cancel and remove it.", 400);
    onChange(tidied(questions.map((other) => (other === question ? edited : other))));
  }

  return (
    <Dialog title="Edit the question" action="Save" onSubmit={save} onClose={onClose}>
      <Field label="Question" hint="Its column is filled again.">
        <input name="question" autocomplete="off" defaultValue={question} />
      </Field>
    </Dialog>
  );
}
