import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { Button } from "../ui/Button";
import { Notice } from "../ui/States";

/** Asks what the digests did with a paper that the reader expected. */
export function WhyNot() {
  const [paper, setPaper] = useState("");

  function ask(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setPaper(String(new FormData(event.currentTarget).get("paper")).trim());
  }

  return (
    <section class="stack digest-section">
      <h2 class="caption">Missing a paper?</h2>
      <form class="row" onSubmit={ask}>
        <input
          class="grow"
          name="paper"
          aria-label="The paper that you expected"
          placeholder="Its DOI, PMID, arXiv id, URL or title"
          autocomplete="off"
          required
        />
        <Button type="submit">Say why</Button>
      </form>
      <div role="status">{paper && <Reasons key={paper} paper={paper} />}</div>
    </section>
  );
}

function Reasons({ paper }: { paper: string }) {
  const { data, error } = useLoad((signal) => api.get<{ reasons: string[] }>("digest/why", { paper }, signal), [paper]);
  if (error) return <Notice tone="warn" text={error} />;
  return (
    <>
      {data?.reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
    </>
  );
}
