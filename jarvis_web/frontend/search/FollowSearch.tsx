import { useState } from "preact/hooks";
import { api } from "../lib/api";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";

/** Saves the query among the digest's searches. */
export function FollowSearch({ query }: { query: string }) {
  const [followed, setFollowed] = useState<string | null>(null);

  async function follow() {
    const { has_sources } = await api.post<{ has_sources: boolean }>("digest/searches", { search: query });
    setFollowed(query);
    toast(has_sources ? "The digest now follows this search." : "Saved. Choose feeds in Settings, under Digest.");
  }

  if (followed === query) return <span>Followed</span>;
  return (
    <Button variant="link" title="Have the digest look for this in new papers" onClick={follow}>
      Follow this search
    </Button>
  );
}
