import { BookOpen, Copy, List } from "lucide";

import { readerHref } from "../../lib/router";
import { copy } from "../../lib/toasts";
import { Button, IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { printedPage, type Reading, type Reference } from "../types";
import { AddReference } from "./AddReference";

interface ReferenceEntryProps {
  reading: Reading;
  reference: Reference;
  /** Whether to list the places that cite it. */
  withMentions?: boolean;
  /** Called when the reader goes to the entry in the paper's own list. */
  onLeave?: () => void;
}

export function ReferenceEntry({ reading, reference, withMentions, onLeave }: ReferenceEntryProps) {
  const { opening, goTo } = reading;

  function showInList() {
    goTo({ page: reference.page, passage: reference.text });
    if (onLeave) reading.viewing?.viewer.container.focus();
    onLeave?.();
  }

  return (
    <li class="reader-reference">
      <p>
        {reference.number !== null && <b>{reference.number}. </b>}
        {reference.text}
      </p>
      <div class="row">
        {reference.doc_id ? (
          <a class="button small primary" href={readerHref({ doc: reference.doc_id })}>
            <Icon of={BookOpen} />
            Open
          </a>
        ) : (
          <AddReference reference={reference} isPrivate={opening.visibility === "private"} />
        )}
        <span class="grow" />
        <IconButton small icon={Copy} label="Copy the reference" onClick={() => copy(reference.text)} />
        <IconButton small icon={List} label="Show in the paper’s list" onClick={showInList} />
      </div>
      {withMentions && reference.mentions.length > 0 && (
        <p class="reader-mentions soft">
          Cited on
          {reference.mentions.map(({ page, text }, index) => (
            <Button key={index} variant="link" title={text} onClick={() => goTo({ page, passage: text })}>
              p. {printedPage(opening, page).page_label || page}
            </Button>
          ))}
        </p>
      )}
    </li>
  );
}
