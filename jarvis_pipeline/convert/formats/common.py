"""What the readers of files without pages share."""

import re

from jarvis_core.errors import UnreadableError
from jarvis_core.text.strings import printable
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

_IMAGE = re.compile(r"!\[([^\]\n]*)\]\([^)\n]*\)")


def reading_of(markdown: str, metadata: Metadata) -> Reading:
    """The reading of a file with this text. Where the metadata has no title, an opening heading gives it."""
    text = printable(_IMAGE.sub(r"\1", markdown)).replace("\\_", "_").strip()
    if not text:
        raise UnreadableError("it has no text.")
    heading = re.match(r"# +(.+)", text)
    from_heading = Metadata(origin="heading", title=heading[1].strip("* ") if heading else None)
    return Reading(text_key=key_of(text), metadata=[metadata, from_heading], texts=[text])
