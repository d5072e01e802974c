"""Does a sentence find its paper and page, after a quick sync and after a complete one? And how long do they take?"""

import argparse
import random
import re
import shutil
import sys
from statistics import median

import pymupdf

from benchmarks.common import WORK, shared, sync, timed
from jarvis_core.text import squash
from jarvis_query import Library

BARE_LOOP = "import pymupdf,sys; [page.get_text() for path in sys.argv[1:] for page in pymupdf.open(path)]"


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="Leave out the complete sync.")
    options = parser.parse_args()
    folders, home = [shared("corpus", "papers"), shared("corpus", "vaults", "kepano")], WORK / "sentences"
    papers = sorted(folders[0].glob("*.pdf"))
    bare, quick = [], []
    for _ in range(3):
        shutil.rmtree(home, ignore_errors=True)
        bare.append(timed([sys.executable, "-c", BARE_LOOP, *map(str, papers)]).seconds)
        quick.append(sync(home, "--quick", *folders).seconds)
    print(f"sync --quick: {median(quick):.1f} s; bare loop {median(bare):.1f} s; allowed {5 + 3 * median(bare):.1f} s")
    sentences = sample_sentences(papers, 200, options.seed)
    print(f"first after --quick: {200 - len(misses(home, sentences))} of 200", flush=True)
    if not options.quick:
        print(f"the rest of the sync: {sync(home).seconds:.0f} s")
        print(f"first when complete: {200 - len(misses(home, sentences))} of 200")


if __name__ == "__main__":
    main()
