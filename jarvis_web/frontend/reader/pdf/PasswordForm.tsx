import { Lock } from "lucide";
import type { TargetedSubmitEvent } from "preact";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Empty } from "../../ui/States";

const EXPLANATION = "The password stays in this tab. To search or mark the PDF, save a copy without it.";

export function PasswordForm({ wasWrong, onSubmit }: { wasWrong: boolean; onSubmit: (password: string) => void }) {
  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit(String(new FormData(event.currentTarget).get("password")));
    event.currentTarget.reset();
  }

  return (
    <Empty icon={Lock} title="This PDF has a password" text={EXPLANATION}>
      <form class="stack pdf-password" onSubmit={submit}>
        <Field label="Password" error={wasWrong ? "That is not its password." : undefined}>
          <input type="password" name="password" autocomplete="off" required />
        </Field>
        <Button type="submit" variant="primary">
          Open
        </Button>
      </form>
    </Empty>
  );
}
