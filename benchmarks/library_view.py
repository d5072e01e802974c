"""The Library view in Chromium, on 20,000 papers from a generated `.bib` file: scrolling, typing and sorting."""

import os
import random
import shutil
import signal
import subprocess
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page

from benchmarks.common import WORK, Table, command, read_jsonl, shared, timed
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_core.text.strings import words
from tests.support.browser import WIDE, build_bundle, running_chromium
from tests.support.processes import free_port

PAPERS = 20_000
_TYPED = ("protein", "cancer cell", "mouse brain", "regulation of")
_SORTS = ("author", "year", "venue", "added", "title")

# Gives the interval of each frame, and whether a row in view was still blank in it.
_SCROLL = """async ([pixelsPerSecond, seconds]) => {
  const list = document.querySelector(".library-list");
  const frames = [];
  const start = await new Promise(requestAnimationFrame);
  for (let last = start; last - start < seconds * 1000; ) {
    list.scrollTop = ((last - start) / 1000) * pixelsPerSecond;
    const now = await new Promise(requestAnimationFrame);
    frames.push([now - last, !window.isFilled()]);
    last = now;
  }
  return frames;
}"""
# `settled` gives the time from a moment to the first frame in which the list is current and has every row in view.
_PROBES = """() => {
  const list = document.querySelector(".library-list");
  window.isFilled = () => {
    const view = list.getBoundingClientRect();
    const end = Math.min(view.bottom, list.firstChild.getBoundingClientRect().bottom);
    const filled = [...list.querySelectorAll("li:has(a)")].map((row) => row.getBoundingClientRect());
    return !filled.length && end <= view.top
      || [view.top + 2, end - 2].every((y) => filled.some((row) => row.top <= y && y <= row.bottom));
  };
  window.settled = async (start) => {
    do await new Promise(requestAnimationFrame);
    while (list.ariaBusy === "true" || !window.isFilled());
    return performance.now() - start;
  };
  let keyAt;
  addEventListener("keydown", (event) => { keyAt = event.timeStamp; }, true);
  addEventListener("input", (event) => {
    window.latest = window.settled(event.target.type === "search" ? keyAt : event.timeStamp);
  });
}"""
_JUMP = """(share) => {
  const list = document.querySelector(".library-list");
  list.scrollTop = share * list.scrollHeight;
  return window.settled(performance.now());
}"""


def bibliography(count: int) -> str:
    """Entries whose titles are spliced from real ones, with up to eight authors and three tags each."""
    titles = [words(row["title"]) for row in read_jsonl(shared("bench", "scifact", "corpus.jsonl"))]
    vocabulary = sorted({word for title in titles for word in title if word.isalpha() and len(word) > 3})
    chance = random.Random(0)

    def name() -> str:
        return f"{chance.choice(vocabulary)}, {chance.choice(vocabulary[::400])}".title()

    entries = []
    for number in range(count):
        fields = {
            "title": " ".join(chance.choice(titles)[:6] + chance.choice(titles)[-6:]).capitalize(),
            "author": " and ".join(name() for _ in range(chance.randint(1, 8))),
            "journal": f"Journal of {chance.choice(vocabulary[::30]).title()}",
            "year": chance.randint(1980, 2025),
            "doi": f"10.5555/bench.{number}",
            "keywords": ", ".join(chance.sample(vocabulary[::15], 3)),
        }
        lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items())
        entries.append(f"@article{{paper{number},\n{lines}}}\n")
    return "\n".join(entries)


def imported_library(count: int) -> Path:
    """The home of a library that is made once. A list needs neither PDFs nor vectors, so it has none."""
    home = WORK / f"library-view-{count}" / "home"
    if not intact_manifest(Home(home)):
        shutil.rmtree(home.parent, ignore_errors=True)
        home.parent.mkdir(parents=True)
        file = home.with_name("papers.bib")
        file.write_text(bibliography(count))
        timed(command("jarvis-pipeline", "import", file), home)
    return home


def row(name: str, times: list[float]) -> list[str]:
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    return [name, f"{len(times):,}", *(f"{value:.0f} ms" for value in (median(times), p95, max(times)))]


def scrolling_row(page: Page, pixels_per_second: int) -> list[str]:
    frames = page.evaluate(_SCROLL, [pixels_per_second, 5])
    blank = sum(is_blank for _, is_blank in frames) / len(frames)
    name = f"A frame, scrolling {pixels_per_second:,} px a second ({blank:.0%} had a blank row)"
    return row(name, [interval for interval, _ in frames])


def typing_times(page: Page) -> list[float]:
    """Each word is typed and then deleted, a key at a time."""
    page.get_by_label("Title, author or DOI").focus()
    times = []
    for typed in _TYPED:
        for key in [*typed, *["Backspace"] * len(typed)]:
            page.keyboard.press(key)
            times.append(page.evaluate("window.latest"))
    return times


def sorting_times(page: Page) -> list[float]:
    times = []
    for sort in _SORTS * 3:
        page.get_by_label("Sort by").select_option(sort)
        times.append(page.evaluate("window.latest"))
    return times


def measured_rows(page: Page, count: int) -> list[list[str]]:
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Library").click()
    page.get_by_text(f"{count:,} documents", exact=True).wait_for()
    page.get_by_role("region", name="Authors").wait_for()
    page.evaluate(_PROBES)
    chance = random.Random(0)
    rows = [scrolling_row(page, speed) for speed in (2_000, 10_000)]
    rows.append(
        row("From a jump of the scroll bar to its rows", [page.evaluate(_JUMP, chance.random()) for _ in range(30)])
    )
    rows.append(row("From another sort to its rows", sorting_times(page)))
    rows.append(row("From a key to the filtered rows", typing_times(page)))
    page.get_by_role("tab", name="Papers").click()
    page.get_by_text(f"{count:,} papers", exact=True).wait_for()
    rows.append(row("The same, in the Papers tab", typing_times(page)))
    return rows


def measure(count: int = PAPERS) -> Table:
    environment = os.environ | {"JARVIS_HOME": str(imported_library(count))}
    build_bundle()
    arguments = command("jarvis-web", "--port", free_port())
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            with running_chromium() as browser:
                page = browser.new_page(viewport=WIDE)
                page.goto(server.stdout.readline().split()[-1])
                rows = measured_rows(page, count)
        finally:
            server.send_signal(signal.SIGINT)
    return Table([["", "Samples", "Median", "p95", "Worst"], *rows])
