// What stands in for an answer that did not come: the reason, and the way on.
import { Cloud, House } from "lucide";
import { api } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { href } from "../lib/router";
import { type Hit, HitEntry } from "../search/HitEntry";
import { Button } from "../ui/Button";
import { Message } from "../ui/Message";
import { Notice } from "../ui/States";
import { useModels } from "./ModelPicker";
import type { Ask, FailedTurn, Model } from "./types";

const PASSAGES = 5;
const ALTERNATIVES = 4;
const LONGEST_QUERY = 1000;
const BACK_IN_THE_BOX = "Your question is back in the box.";
const HOW_TO_GET_A_MODEL =
  "For answers on this machine, install Ollama from ollama.com, start it, and run `ollama pull qwen3:8b`. " +
  "For a cloud model, add its key in Settings and choose it there as the model for new conversations.";

interface FailureProps {
  failure: FailedTurn;
  isPrivate: boolean;
  ask: Ask;
}

export function FailedTurnView({ failure, isPrivate, ask }: FailureProps) {
  const { kind, question, message, local_model } = failure;
  if (kind === "stopped" || failure.kept) {
    return (
      <p class="soft" role="status">
        {kind === "stopped" ? `Stopped. Nothing of that turn was kept. ${BACK_IN_THE_BOX}` : BACK_IN_THE_BOX}
      </p>
    );
  }
  if (kind === "unreachable") return <NoModel failure={failure} isPrivate={isPrivate} ask={ask} />;
  if (kind === "failed") return <Notice tone="bad" text={`${message} ${BACK_IN_THE_BOX}`} />;
  return (
    <div class="stack" role="alert">
      <Notice tone="warn" text={message} />
      <div class="row">
        {local_model ? (
          <AskInstead model={{ spec: local_model, local: true }} question={question} ask={ask} />
        ) : (
          <p class="soft">
            A local model could answer this, but none is running. <a href={href("settings", ["models"])}>Set one up</a>
          </p>
        )}
      </div>
    </div>
  );
}

function AskInstead({ model, question, ask }: { model: Model; question: string; ask: Ask }) {
  return (
    <Button class="chat-instead" icon={model.local ? House : Cloud} onClick={() => ask(question, model.spec)}>
      <span class="clip">
        Ask {model.spec} instead{model.local ? "" : " (cloud)"}
      </span>
    </Button>
  );
}

function NoModel({ failure, isPrivate, ask }: FailureProps) {
  const { question, message } = failure;
  const { data: models = [], loading } = useModels();
  // The final space keeps the last word from being completed, as it is in a search that is still being typed.
  const query = { q: `${question.slice(0, LONGEST_QUERY)} `, limit: PASSAGES };
  const { data: hits = [] } = useLoad((signal) => api.get<Hit[]>("search", query, signal), [query]);
  const others = models.filter(({ spec, local }) => !message.startsWith(`${spec}: `) && (local || !isPrivate));
  return (
    <>
      <p class="chat-question">{question}</p>
      <div class="card stack" role="alert">
        <h2>No model could answer</h2>
        <p>
          <Message text={message} />
        </p>
        {!loading && !others.length && (
          <p class="soft">
            <Message text={HOW_TO_GET_A_MODEL} />
          </p>
        )}
        <div class="row">
          {others.slice(0, ALTERNATIVES).map((model) => (
            <AskInstead key={model.spec} model={model} question={question} ask={ask} />
          ))}
          <a class="button" href={href("settings", ["models"])}>
            Set up a model
          </a>
        </div>
      </div>
      {hits.length > 0 && (
        <section class="stack">
          <h2 class="caption">{hits.every(({ weak }) => weak) ? "The closest passages" : "The best passages"}</h2>
          <ul class="list">
            {hits.map((hit) => (
              <HitEntry key={hit.doc_id + hit.text} hit={hit} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
