"""Resolve the requirements from wheels alone, for each system and Python, and print the table of docs/install.md."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "Linux and WSL 2, x86-64": "x86_64-manylinux_2_28",
    "Linux and WSL 2, ARM64": "aarch64-manylinux_2_28",
    "macOS 14, Apple silicon": "aarch64-apple-darwin",
    "macOS, Intel": "x86_64-apple-darwin",
    "Alpine": "x86_64-unknown-linux-musl",
}
FROM_SOURCE = ("hnswlib", "pylatexenc", "antlr4-python3-runtime")
"""hnswlib needs a compiler. The others are pure Python."""


def outcome(uv, platform, python):
    options = ["--python-platform", platform, "--python-version", python, "--only-binary", ":all:"]
    options += [f"--no-binary={package}" for package in FROM_SOURCE]
    done = subprocess.run(
        [uv, "pip", "compile", "--quiet", "--extra", "ocr", PROJECT / "pyproject.toml", *options],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    if not done.returncode:
        return "yes"
    lacking = re.search(r"([\w-]+)\S* (?:has|have) no (?:usable )?wheels", " ".join(done.stderr.split()))
    if not lacking:
        sys.exit(done.stderr)
    return f"no: {lacking[1]}"


def main(uv):
    print(f"| Wheels for | {' | '.join(f'Python {python}' for python in PYTHONS)} |")
    print("|---" * (len(PYTHONS) + 1) + "|")
    for name, platform in SYSTEMS.items():
        print(f"| {name} | {' | '.join(outcome(uv, platform, python) for python in PYTHONS)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
