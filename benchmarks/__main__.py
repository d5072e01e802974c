"""Runs the measures and prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
from importlib import import_module

from benchmarks.chart import chart
from benchmarks.common import ROOT, WORK

MEASURES = ("ingestion", "searching", "growth", "quality", "web", "taste", "digest", "check", "metadata", "unattended")
PAGE = ROOT / "docs" / "performance.md"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=f"Any of {', '.join(MEASURES)}. All by default.")
    parser.add_argument("--write", action="store_true", help="Also put the tables and the chart in the docs.")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MEASURES):
        parser.error(f"there is no measure {unknown.pop()}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    (results := WORK / "results").mkdir(parents=True, exist_ok=True)
    for name in options.names or MEASURES:
        module = import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n\n{module.__doc__}\n", flush=True)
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
