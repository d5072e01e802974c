// Adding and removing the person's own tags, on one document or on many.
import { Plus, X } from "lucide";
import type { InputHTMLAttributes } from "preact";
import { useId, useState } from "preact/hooks";
import { ApiError, api } from "../lib/api";
import { counted } from "../lib/format";
import { useLibraryLoad } from "../lib/hooks";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { changeLabels } from "./labels";
import type { DocumentRecord, FacetValue } from "./types";

type TagInputProps = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  "name" | "aria-label" | "placeholder" | "value" | "onInput" | "onKeyDown"
>;

/** Offers the library's most used tags. */
function TagInput(props: TagInputProps) {
  const listId = useId();
  const { data: offered = [] } = useLibraryLoad((signal) => api.get<FacetValue[]>("facets/tag", {}, signal), []);
  return (
    <>
      <input autocomplete="off" list={listId} {...props} />
      <datalist id={listId}>
        {offered.map(({ value }) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}

export function TagsDialog({ docIds, onClose }: { docIds: string[]; onClose: () => void }) {
  function save(form: FormData) {
    const typed = (name: string) => [String(form.get(name)).trim()].filter(Boolean);
    const change = { add: typed("add"), remove: typed("remove") };
    if (!change.add.length && !change.remove.length) throw new ApiError("Give a tag to add or to remove.", 400);
    return changeLabels(docIds, change);
  }

  return (
    <Dialog title={`Tag ${counted(docIds.length, "document")}`} action="Save" onSubmit={save} onClose={onClose}>
      <Field label="Add tags" hint="Separate them by commas. The tag `private` keeps a document from cloud models.">
        <TagInput name="add" />
      </Field>
      <Field label="Remove tags" hint="A tag from a note or a reference manager can be removed only there.">
        <TagInput name="remove" />
      </Field>
    </Dialog>
  );
}

export function RecordTags({ record, onRemove }: { record: DocumentRecord; onRemove: (tag: string) => unknown }) {
  const [typed, setTyped] = useState("");

  async function add() {
    if (!typed.trim()) return;
    await changeLabels([record.doc_id], { add: [typed] });
    setTyped("");
  }

  return (
    <>
      {record.tags.map((tag) =>
        record.own_tags.includes(tag) ? (
          <Button
            key={tag}
            small
            class="library-chip"
            aria-label={`Remove the tag ${tag}`}
            onClick={() => onRemove(tag)}
          >
            <span class="clip">#{tag}</span>
            <Icon of={X} />
          </Button>
        ) : (
          <Badge key={tag} title="From a note or a reference manager">
            #{tag}
          </Badge>
        ),
      )}
      <TagInput
        aria-label="New tag"
        placeholder="New tag"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && add()}
      />
      <Button icon={Plus} onClick={add}>
        Add tag
      </Button>
    </>
  );
}
