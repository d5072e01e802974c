"""Runs the measures and prints the tables of docs/performance.md."""

import argparse
import json
import platform
import re
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.common import ROOT, WORK
from benchmarks.labelled import SETS
from jarvis_core.encoders.inference import cores

MEASURES = ("ingestion", "searching", "growth", "quality", "web", "taste", "digest", "check", "metadata", "unattended")
PAGE = ROOT / "docs" / "performance.md"


def processor():
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = re.search(r"^model name\s*: (.*)", described, re.M)
    vector_units = [flag for flag in ("avx2", "avx512f", "avx512_vnni") if flag in described.split()]
    return ", ".join([name[1] if name else platform.processor(), *vector_units])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    known = f"Any of {', '.join(MEASURES)}; all by default. {', '.join(SETS)} each run `quality` on that set alone."
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=known)
    parser.add_argument("--write", action="store_true", help="Also put the tables and the chart in the docs.")
    options = parser.parse_args()
    if unknown := set(options.names) - {*MEASURES, *SETS}:
        parser.error(f"there is no measure {unknown.pop()}")
    print(f"{platform.platform()}, {cores()} cores of {processor()}, Python {platform.python_version()}")
    (results := WORK / "results").mkdir(parents=True, exist_ok=True)
    for name in options.names or MEASURES:
        module = import_module(f"benchmarks.{'quality' if name in SETS else name}")
        print(f"\n## {name}\n\n{module.__doc__}\n", flush=True)
        if name in SETS:
            print(module.measure([name]), flush=True)
            continue
        print(table := module.measure(), flush=True)
        (results / f"{name}.json").write_text(json.dumps(vars(table)))
        if options.write:
            block = re.compile(rf"(?<=<!-- {name} -->\n)(\|.*\n)*")
            PAGE.write_text(block.sub(lambda _, table=table: f"{table}\n", PAGE.read_text(), count=1))
    stored = (json.loads(path.read_text()) for name in MEASURES if (path := results / f"{name}.json").exists())
    if speedups := {label: ratio for table in stored for label, ratio in table["speedups"].items()}:
        (target := PAGE.with_suffix(".svg") if options.write else results / "chart.svg").write_text(chart(speedups))
        print(f"\nThe chart is in {target}.")


if __name__ == "__main__":
    main()
