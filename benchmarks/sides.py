"""Running the working tree and an earlier revision, on one interpreter and one set of packages."""

import compileall
import io
import os
import signal
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.common import ROOT

PACKAGES = ("jarvis_core", "jarvis_pipeline", "jarvis_query")
# Without -P, the working directory would come before PYTHONPATH.
_PYTHON = (sys.executable, "-P", "-c")


@dataclass(frozen=True)
class Side:
    """One version of the code, with a scratch folder for its own libraries and its own copies of their files."""

    name: str
    code: Path
    scratch: Path

    def prepare(self) -> None:
        """Check that this side imports its own code, and compile it, so that no timed run has to."""
        program = "import sys\nfor name in sys.argv[1:]: print(__import__(name).__file__)"
        for file in self.python(program, *PACKAGES).splitlines():
            if not Path(file).resolve().is_relative_to(self.code.resolve()):
                sys.exit(f"{self.name} imports {file}, which is not in {self.code}.")
        for package in PACKAGES:
            compileall.compile_dir(self.code / package, quiet=1)

    def run(self, library: str, script: str, *arguments: str) -> str:
        """Run one of this side's console scripts on a library, and return what it prints."""
        return self.python(self._program(script), *arguments, library=library)

    @contextmanager
    def running(self, library: str, script: str, *arguments: str) -> Iterator[psutil.Process]:
        """A console script that runs until the block ends."""
        process = subprocess.Popen(
            [*_PYTHON, self._program(script), *arguments],
            env=self._environment(library),
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            yield psutil.Process(process.pid)
            if process.poll() is not None:
                sys.exit(f"`{' '.join(arguments)}` stopped by itself in {self.name}.")
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()

    def home(self, library: str) -> Path:
        return self.scratch / library / "home"

    def files(self, library: str) -> Path:
        return self.scratch / library / "files"

    def python(self, program: str, *arguments: str, library: str = "none") -> str:
        command = [*_PYTHON, program, *arguments]
        done = subprocess.run(command, env=self._environment(library), capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"`{' '.join(arguments)}` failed in {self.name}:\n{done.stderr}")
        return done.stdout

    def _program(self, script: str) -> str:
        scripts = tomllib.loads((self.code / "pyproject.toml").read_text())["project"]["scripts"]
        module, function = scripts[script].split(":")
        return f"from {module} import {function}; {function}()"

    def _environment(self, library: str) -> dict[str, str]:
        environment = os.environ | {"PYTHONPATH": str(self.code), "JARVIS_HOME": str(self.home(library))}
        # These would add the person's own folders to every sync.
        for name in ("VAULT_PATH", "PDF_WATCH_DIR"):
            environment.pop(name, None)
        return environment


def unpack(revision: str, target: Path) -> Path:
    archived = subprocess.run(["git", "archive", revision], cwd=ROOT, capture_output=True)
    if archived.returncode:
        sys.exit(f"git cannot archive {revision}: {archived.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall(target, filter="data")
    return target
