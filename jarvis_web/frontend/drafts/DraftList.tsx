import { FileText, Image, Lock, Pin, Plus } from "lucide";
import { api } from "../lib/api";
import { href, useRoute } from "../lib/router";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { Notice } from "../ui/States";
import type { Asked } from "./DraftDialogs";
import { downloadFile } from "./files/actions";
import { filePath, isImage } from "./names";
import type { DraftListing } from "./types";

interface ListProps {
  ask: (asked: Asked) => void;
  reload: () => void;
}

export function DraftList({ drafts, ask, reload }: ListProps & { drafts: DraftListing[] }) {
  return (
    <>
      <div class="row drafts-new">
        <Button class="grow" icon={Plus} onClick={() => ask({ for: "new draft" })}>
          New draft
        </Button>
        <Menu
          label="Options for all drafts"
          items={[{ label: "Prune old drafts…", run: () => ask({ for: "prune" }) }]}
        />
      </div>
      {drafts.map((draft) => (
        <DraftEntry key={draft.id} draft={draft} ask={ask} reload={reload} />
      ))}
    </>
  );
}

function DraftEntry({ draft, ask, reload }: ListProps & { draft: DraftListing }) {
  const isOpen = useRoute().parts[0] === draft.id;
  const { id, keep, files } = draft;
  const first = draft.proposals[0] ?? draft.unsaved[0] ?? files[0];
  const items = [
    { label: "New file…", run: () => ask({ for: "new file", draft }) },
    { label: "Rename…", run: () => ask({ for: "rename draft", draft }) },
    {
      label: keep ? "Allow pruning" : "Keep from pruning",
      run: () => api.patch(`drafts/${id}`, { keep: !keep }).then(reload),
    },
    { label: "Show in the file manager", run: () => api.post(`${filePath(id, files[0] ?? "main.md")}/reveal`) },
    { label: "Delete…", danger: true, run: () => ask({ for: "delete draft", draft }) },
  ];
  const names = [...new Set([...files, ...draft.unsaved]), ...draft.images];
  return (
    <>
      <div class={isOpen ? "side-item drafts-open" : "side-item"}>
        <a class="clip" href={href("drafts", first ? [id, first] : [id])} title={draft.title}>
          {draft.title}
        </a>
        {!isOpen && draft.proposals.length > 0 && <Badge tone="warn">Review</Badge>}
        {!isOpen && draft.unsaved.length > 0 && <Badge tone="neutral">Unsaved</Badge>}
        {draft.private && <Icon of={Lock} label="Private" />}
        {keep && <Icon of={Pin} label="Kept from pruning" />}
        <Menu label={`Options for ${draft.title}`} items={items} />
      </div>
      {draft.problem && <Notice tone="bad" text={draft.problem} />}
      {isOpen && names.map((name) => <FileEntry key={name} draft={draft} name={name} ask={ask} />)}
    </>
  );
}

function FileEntry({ draft, name, ask }: Pick<ListProps, "ask"> & { draft: DraftListing; name: string }) {
  const { parts, params } = useRoute();
  const isCurrent = parts[1] === name;
  const items = [
    { label: "Rename…", run: () => ask({ for: "rename file", draft, name }) },
    { label: "Download", run: () => downloadFile(draft.id, name) },
    { label: "Delete…", danger: true, run: () => ask({ for: "delete file", draft, name }) },
  ];
  const link = href("drafts", [draft.id, name], { pane: params.get("pane") });
  return (
    <div class="side-item drafts-file">
      <Icon of={isImage(name) ? Image : FileText} />
      <a class="clip" href={link} aria-current={isCurrent ? "page" : undefined} title={name}>
        {name}
      </a>
      {draft.proposals.includes(name) && <Badge tone="warn">Review</Badge>}
      {!isCurrent && draft.unsaved.includes(name) && <Badge tone="neutral">Unsaved</Badge>}
      <Menu label={`Options for ${name}`} items={items} />
    </div>
  );
}
