// The turns of a conversation. It follows the end of an answer, unless the person has scrolled away from it.
import { MessagesSquare } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { href, useRoute } from "../lib/router";
import { useStatus } from "../lib/status";
import { Html } from "../ui/Html";
import { Empty, Notice, Working } from "../ui/States";
import { FailedTurnView } from "./FailedTurnView";
import { Activity, TurnView } from "./TurnView";
import type { Ask, Conversation, PartialAnswer } from "./types";

const NEAR_END_PIXELS = 80;
const GONE = "There is no such conversation. It may have been deleted. A question starts a new one.";
const WELCOME =
  "Each claim links to its page and is checked against it. The model can also start a draft, or ask you to add a paper.";

interface ThreadProps {
  conversation: Conversation;
  partial?: PartialAnswer;
  /** What the unfinished turn is waiting for. */
  waitingFor: string;
  /** Why the model cannot be used, if that is known before anything is asked. */
  refusal?: string;
  ask: Ask;
  onChange: () => void;
}

export function Thread({ conversation, partial, waitingFor, refusal, ask, onChange }: ThreadProps) {
  const { active } = useRoute();
  const { turns, question, setback } = conversation;
  const scroller = useRef<HTMLElement>(null);
  const failure = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const failedAt = setback?.at;
  const isEmpty = !turns.length && !question && !setback;

  useLayoutEffect(() => {
    if (question) follows.current = true;
  }, [question]);

  useLayoutEffect(() => {
    // The reason comes first, and passages below it must not push it out of sight.
    if (failedAt) failure.current?.scrollIntoView({ block: "start" });
    else if (follows.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [active, partial, question, turns.length, failedAt]);

  function notePosition() {
    const box = scroller.current;
    if (box?.clientHeight) follows.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PIXELS;
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={scroller} class="scroll" tabIndex={0} aria-label="Messages" onScroll={notePosition}>
      <div class="column stack chat-thread">
        {isEmpty && conversation.id && !conversation.exists && <Notice tone="warn" text={GONE} />}
        {isEmpty && <Welcome refusal={refusal} />}
        {turns.map((turn) => (
          <TurnView
            key={turn.at}
            turn={turn}
            conversation={conversation.id}
            ask={question ? undefined : ask}
            onChange={onChange}
          />
        ))}
        {question && (
          <article class="chat-turn stack">
            <p class="chat-question">{question}</p>
            <Activity steps={partial?.activity ?? []} />
            {partial?.html && <Html class="prose" html={partial.html} />}
            <Working text={waitingFor} />
          </article>
        )}
        {setback && (
          <div ref={failure} class="chat-turn stack">
            <FailedTurnView key={setback.at} failure={setback} isPrivate={conversation.private} ask={ask} />
          </div>
        )}
      </div>
    </section>
  );
}

function Welcome({ refusal }: { refusal?: string }) {
  const { documents } = useStatus();
  return (
    <>
      <Empty icon={MessagesSquare} title="Ask your library" text={WELCOME} />
      {!documents && (
        <Notice text="The library is empty, so there is nothing to answer from yet.">
          <a href={href("settings", ["sources"])}>Add a folder</a>
        </Notice>
      )}
      {refusal && (
        <Notice tone="warn" text={`No model is ready, so a question gets passages only. ${refusal}`}>
          <a href={href("settings", ["models"])}>Set up a model</a>
        </Notice>
      )}
    </>
  );
}
