"""Does a sentence find its paper and page?"""

import random
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pymupdf

from jarvis_core.text.strings import squash
from jarvis_query import Library


@dataclass(frozen=True)
class Sentence:
    source: str
    page: int
    text: str


def sample_sentences(papers: list[Path], count: int, seed: int) -> list[Sentence]:
    """Draw sentences of 8 to 40 words from PyMuPDF's bare text. Each occurs only once in all the papers."""
    squashed_pages, sentences = [], []
    for path in papers:
        for page in pymupdf.open(path):
            page_text = " ".join(page.get_text().split())
            squashed_pages.append(squash(page_text))
            for text in re.split(r"(?<=[.!?]) ", page_text):
                if 8 <= len(text.split()) <= 40:
                    sentences.append(Sentence(str(path), page.number + 1, text))
    everything = "\n".join(squashed_pages)
    random.Random(seed).shuffle(sentences)
    unique = (sentence for sentence in sentences if everything.count(squash(sentence.text)) == 1)
    drawn = list(islice(unique, count))
    if len(drawn) < count:
        raise ValueError(f"The papers have only {len(drawn)} such sentences.")
    return drawn


def misses(home: Path, sentences: list[Sentence]) -> list[Sentence]:
    """The sentences for which the first hit is not their own page."""
    library = Library.open(home)
    missed = []
    for sentence in sentences:
        hits = library.search(sentence.text)
        if not hits or hits[0].source != sentence.source or hits[0].page != sentence.page:
            missed.append(sentence)
    return missed
