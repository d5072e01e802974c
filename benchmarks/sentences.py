"""Does a sentence find its paper and page?"""

import random
import re

import pymupdf

from jarvis_core.text.strings import squash
from jarvis_query import Library


def sample_sentences(papers, count, seed):
    """Sentences of 8 to 40 words from bare `get_text`, each occurring once in the corpus."""
    pages = [
        (str(path), page.number + 1, " ".join(page.get_text().split()))
        for path in papers
        for page in pymupdf.open(path)
    ]
    everything = "\n".join(squash(text) for *_, text in pages)
    found = [
        (path, page, one)
        for path, page, text in pages
        for one in re.split(r"(?<=[.!?]) ", text)
        if 8 <= len(one.split()) <= 40
    ]
    random.Random(seed).shuffle(found)
    unique = (one for one in found if everything.count(squash(one[2])) == 1)
    return [next(unique) for _ in range(count)]


def misses(home, sentences):
    library = Library.open(home)
    firsts = ([(hit.source, hit.page) for hit in library.search(text)[:1]] for *_, text in sentences)
    return [sentence for sentence, first in zip(sentences, firsts, strict=True) if first != [sentence[:2]]]
