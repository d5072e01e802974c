import { Lock, Pin, Plus } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { api, saveAs } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { href, useRoute } from "../lib/router";
import { copy } from "../lib/toasts";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { Notice } from "../ui/States";
import type { Conversation } from "./types";

const BUSY_MILLISECONDS = 800;
const FILTER_FROM = 12;

interface Listed {
  id: string;
  title: string;
  pinned: boolean;
  private: boolean;
  busy: boolean;
}

interface ListProps {
  open: Conversation | undefined;
  /** Called when the open conversation has been renamed. */
  onChange: () => void;
}

export function ConversationList({ open, onChange }: ListProps) {
  const { active } = useRoute();
  const [filter, setFilter] = useState("");
  const inputs = [active, open?.id, open?.title, open?.question, open?.turns.length];
  const { data = [], error, reload } = useLoad((signal) => api.get<Listed[]>("conversations", {}, signal), inputs);

  // A first answer is listed only once its model has been found.
  const isBusy = active && (Boolean(open?.question) || data.some(({ busy }) => busy));
  useEffect(() => {
    if (!isBusy) return;
    const timer = setTimeout(reload, BUSY_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [isBusy, data, reload]);

  function changed() {
    reload();
    onChange();
  }

  const shown = data.filter(({ title }) => title.toLowerCase().includes(filter.trim().toLowerCase()));
  return (
    <>
      <a class="button chat-new" href={href("chat")}>
        <Icon of={Plus} />
        New conversation
      </a>
      {(data.length >= FILTER_FROM || filter) && (
        <input
          type="search"
          class="chat-new"
          aria-label="Filter by title"
          placeholder="Filter by title"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {error && <Notice tone="bad" text={error} />}
      {shown.map((listed) => (
        <Item key={listed.id} listed={listed} onChange={changed} />
      ))}
    </>
  );
}

function Item({ listed, onChange }: { listed: Listed; onChange: () => void }) {
  const { parts, go } = useRoute();
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const { id, title, pinned } = listed;
  const path = `conversations/${id}`;
  const markdown = () => api.get<string>(`${path}/markdown`);
  const change = (fields: object) => api.patch(path, fields).then(onChange);
  const close = () => setDialog(null);

  async function remove() {
    await api.post(`${path}/stop`);
    await api.delete(path);
    if (id === parts[0]) go([], {}, { replace: true });
    onChange();
  }

  const items = [
    { label: "Rename", run: () => setDialog("rename") },
    { label: pinned ? "Unpin" : "Pin", run: () => change({ pinned: !pinned }) },
    { label: "Copy as Markdown", run: async () => copy(await markdown()) },
    { label: "Download as Markdown", run: async () => saveAs(new Blob([await markdown()]), `${title}.md`) },
    { label: "Delete…", danger: true, run: () => setDialog("delete") },
  ];
  return (
    <div class="side-item">
      {listed.busy && <span class="spinner" role="img" aria-label="Answering" />}
      {pinned && <Icon of={Pin} label="Pinned" />}
      {listed.private && <Icon of={Lock} label="Private" />}
      <a class="clip" href={href("chat", [id])} title={title} aria-current={id === parts[0] ? "page" : undefined}>
        {title}
      </a>
      <Menu label={`Options for ${title}`} items={items} />
      {dialog === "rename" && (
        <Dialog
          title="Rename"
          action="Rename"
          onSubmit={(form) => change({ title: form.get("title") })}
          onClose={close}
        >
          <Field label="Title">
            <input name="title" defaultValue={title} maxlength={120} required />
          </Field>
        </Dialog>
      )}
      {dialog === "delete" && (
        <Dialog title="Delete this conversation?" action="Delete" danger onSubmit={remove} onClose={close}>
          <p>“{title}” will be gone for good.</p>
        </Dialog>
      )}
    </div>
  );
}
