import { Lock } from "lucide";
import type { ComponentChildren } from "preact";
import { Badge } from "../ui/Badge";
import { SideToggle } from "../ui/Split";
import type { DraftListing } from "./types";

export function DraftBar({ draft, children }: { draft?: DraftListing; children?: ComponentChildren }) {
  return (
    <div class="bar">
      <SideToggle />
      <h1 class="clip">{draft?.title ?? "Drafts"}</h1>
      {draft?.private && (
        <Badge icon={Lock} title="No cloud model can read this draft.">
          Private
        </Badge>
      )}
      {children}
    </div>
  );
}
