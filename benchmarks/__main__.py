"""Runs the measures and prints the tables of docs/performance.md."""

import argparse
import platform
import re
import sys
from importlib import import_module
from pathlib import Path

from benchmarks import release
from benchmarks.chart import write_chart
from benchmarks.common import PAGE, Table
from benchmarks.labelled import SETS
from jarvis_core.encoders.inference import cores

_SPEED = ("ingestion", "searching", "growth", "web", "reader", "library_view", "digest", "unattended")
_READING = ("metadata", "record", "page_text", "references", "reference_strings", "linking", "figures")
_EVIDENCE = ("check", "verdicts", "suggest", "check_speed", "table_speed")
MEASURES = (*_SPEED, "quality", "right_page", "taste", *_EVIDENCE, *_READING)
"""What a run takes by default. `release` runs only when it is named."""


def processor() -> str:
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = re.search(r"^model name\s*: (.*)", described, re.M)
    vector_units = [flag for flag in ("avx2", "avx512f", "avx512_vnni") if flag in described.split()]
    return ", ".join([name[1] if name else platform.processor(), *vector_units])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    known = (
        f"Any of {', '.join(MEASURES)}, which all run by default, or release. "
        f"{', '.join(SETS)} each run `quality` on that set alone."
    )
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=known)
    parser.add_argument("--write", action="store_true", help="Also put the tables and the chart in the docs.")
    parser.add_argument("--revision", default=release.DEFAULT_REVISION, help="What `release` compares with.")
    options = parser.parse_args()
    if unknown := set(options.names) - {*MEASURES, *SETS, "release"}:
        parser.error(f"there is no measure {unknown.pop()}")
    return options


def run_measure(name: str, revision: str) -> Table:
    module = import_module("benchmarks.quality" if name in SETS else f"benchmarks.{name}")
    print(f"\n## {name}\n\n{module.__doc__}\n", flush=True)
    if name in SETS:
        return module.measure([name])
    if name == "release":
        return module.measure(revision)
    return module.measure()


def write_table(name: str, table: Table) -> None:
    """Replace the table that follows the measure's marker in the page."""
    old_table = re.compile(rf"(?<=<!-- {name} -->\n)(\|.*\n)*")
    PAGE.write_text(old_table.sub(lambda _: f"{table}\n", PAGE.read_text(), count=1))


def main() -> None:
    options = parse_arguments()
    print(f"{platform.platform()}, {cores()} cores of {processor()}, Python {platform.python_version()}")
    for name in options.names or MEASURES:
        table = run_measure(name, options.revision)
        print(table, flush=True)
        if options.write and name not in SETS:
            write_table(name, table)
            write_chart()


if __name__ == "__main__":
    main()
