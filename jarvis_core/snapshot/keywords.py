"""The fields of a snapshot's tantivy index."""

import os
import tempfile
from functools import cache
from pathlib import Path

import tantivy

from jarvis_core.text.analyser import stemmer

_ANALYSER = "jarvis"


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("row", indexed=True, fast=True)
    builder.add_integer_field("document", indexed=True)
    builder.add_integer_field("role", indexed=True)
    # BM25 scores `words`: the chunk with its title and section. Phrases are sought in the chunk's own `text`.
    builder.add_text_field("words", tokenizer_name=_ANALYSER, index_option="freq")
    builder.add_text_field("text", tokenizer_name=_ANALYSER)
    # Only a document's first chunk has these three. `identifiers` also holds its title and aliases, squashed.
    builder.add_text_field("names", tokenizer_name=_ANALYSER)
    builder.add_text_field("authors", tokenizer_name=_ANALYSER)
    builder.add_text_field("identifiers", tokenizer_name="raw", index_option="basic")
    # What a hit shows, as JSON. Ranking reads dozens of chunks, and a DuckDB look-up costs 1 ms each.
    builder.add_bytes_field("passage", stored=True)
    return builder.build()


def open_index(folder: Path, *, create: bool = False) -> tantivy.Index:
    index = tantivy.Index(schema(), str(folder)) if create else tantivy.Index.open(str(folder))
    index.register_tokenizer(_ANALYSER, stemmer())
    index.config_reader("manual")
    return index


def open_searcher(folder: Path) -> tantivy.Searcher:
    """Open the index for searching.

    Tantivy takes a lock in the index's folder even to read, so a read-only index is opened through links.
    """
    if os.access(folder, os.W_OK):
        return open_index(folder).searcher()
    with tempfile.TemporaryDirectory(prefix="jarvis-") as links:
        for path in folder.iterdir():
            if path.suffix != ".lock":
                Path(links, path.name).symlink_to(path.absolute())
        return open_index(Path(links)).searcher()
