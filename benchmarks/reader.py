"""From a click on a hit deep in a 1,000-page PDF until its page is drawn and its passage marked, in a new tab."""

import os
import random
import shutil
import subprocess
from itertools import cycle
from pathlib import Path
from statistics import median

import pymupdf
from playwright.sync_api import Browser

from benchmarks.common import WORK, Table, command, milliseconds, shared, sync
from benchmarks.synthetic import real_sentences
from tests.support.browser import WIDE, build_bundle, running_chromium, serving
from tests.support.processes import free_port

PAGES = 1000
HIT_PAGE = 937
RUNS = 5
_TEXT_AREA = (72, 72, 523, 770)
_SENTENCES_A_PAGE = 22
_MARKED_AND_DRAWN = f'.page[data-page-number="{HIT_PAGE}"][data-loaded]:not(.loading) .reader-passage'


def typeset_book() -> pymupdf.Document:
    sentences = [sentence for sentence in real_sentences() if sentence.isascii()]
    chance = random.Random(0)
    book = pymupdf.open()
    for _ in range(PAGES):
        book.new_page().insert_textbox(_TEXT_AREA, " ".join(chance.sample(sentences, _SENTENCES_A_PAGE)), fontsize=10)
    return book


def bound_papers() -> pymupdf.Document:
    """Real papers end to end, with their fonts and pictures."""
    book = pymupdf.open()
    for path in cycle(sorted(shared("corpus", "papers").glob("*.pdf"))):
        with pymupdf.open(path) as paper:
            book.insert_pdf(paper, to_page=min(len(paper), PAGES - len(book)) - 1, links=False, annots=False)
        if len(book) == PAGES:
            break
    return book


def save_with_hit(book: pymupdf.Document, path: Path, word: str) -> None:
    """Only the hit's page has this word."""
    page = book[HIT_PAGE - 1]
    page.insert_text((72, page.rect.height - 90), f"The {word} was seen only once in all these years.", fontsize=9)
    book.save(path, deflate=True)


def opening_seconds(browser: Browser, link: str, word: str) -> float:
    with browser.new_context(viewport=WIDE) as context:
        page = context.new_page()
        page.goto(link)
        page.get_by_role("searchbox", name="Search").fill(f'"{word}"')
        hit = page.get_by_role("main").get_by_role("link").filter(has_text=f"page {HIT_PAGE}")
        hit.wait_for()

        def open_hit() -> None:
            hit.click()
            page.wait_for_function("selector => document.querySelector(selector)", arg=_MARKED_AND_DRAWN)

        return milliseconds(open_hit) / 1000


def measure() -> Table:
    books = {"Text only": ("quokka", typeset_book), "Real papers bound together": ("axolotl", bound_papers)}
    folder = WORK / "reader" / "books"
    home = folder.with_name("home")
    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, (word, make) in books.items():
        save_with_hit(make(), folder / f"{name}.pdf", word)
    sync(home, "--quick", folder)
    build_bundle()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"JARVIS_HOME": str(home)}
    server = subprocess.Popen(command("jarvis-web", "--port", free_port()), env=environment, **pipes)
    rows = [[f"A hit on page {HIT_PAGE} of {PAGES:,}", "Size", f"Median of {RUNS}", "Slowest"]]
    with serving(server) as link, running_chromium() as browser:
        for name, (word, _) in books.items():
            seconds = [opening_seconds(browser, link, word) for _ in range(RUNS)]
            megabytes = (folder / f"{name}.pdf").stat().st_size / 2**20
            rows.append([name, f"{megabytes:.0f} MB", f"{median(seconds):.2f} s", f"{max(seconds):.2f} s"])
    return Table(rows)
