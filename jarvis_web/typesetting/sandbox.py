"""Running TeX and pandoc in a scratch folder. TeX is a programming language, and a model may have written the draft."""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

JOB_NAME = "jarvis-output"
_MAX_FILE_BYTES = 200 * 2**20
_OPENED_FILE = re.compile(r"kdebug:fopen\((.*), r\w*\) => 0x0*[1-9a-f]|^INPUT (.*)", re.M)
_RESTRICTIONS = {"openin_any": "p", "openout_any": "p", "shell_escape": "f", "KPATHSEA_DEBUG": "4"}
_UNWRAPPED_LOG = {"max_print_line": "100000", "error_line": "254", "half_error_line": "238"}
# BibTeX silently cuts a longer label short, and a disguised name takes many bytes for each letter.
_LONG_LABELS = {"ent_str_size": "10000", "glob_str_size": "200000"}


@dataclass(frozen=True)
class Output:
    status: int
    stdout: str
    stderr: str


class Sandbox:
    """A folder for a copy of the draft, and the programs that run in it. They share one time limit."""

    def __init__(self, scratch: Path, seconds: int) -> None:
        self._scratch = scratch
        self._deadline = time.monotonic() + seconds
        self._trace = ""
        self.folder = scratch / "draft"
        self.folder.mkdir()
        homes = dict.fromkeys(("HOME", "TMPDIR", "TEXMFHOME", "TEXMFVAR", "TEXMFCONFIG"), str(scratch))
        inherited = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
        self._environment = inherited | homes | _RESTRICTIONS | _UNWRAPPED_LOG | _LONG_LABELS

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def output(self, suffix: str) -> str:
        """The text of one of the files that TeX writes, or "" if there is none."""
        path = self.folder / f"{JOB_NAME}{suffix}"
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""

    def without_paths(self, text: str) -> str:
        return text.replace(str(self.folder), ".").replace(str(self._scratch), "..")

    def run_tex(self, *command: str) -> Output:
        """Run a program that opens files which the draft names, and keep the trace of those."""
        output = self.run(*command)
        self._trace += output.stderr + self.output(".fls")
        return output

    def run(self, *command: str) -> Output:
        """Run a program until the deadline. Its output goes to files of limited size, as a loop can print for ever."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            process = subprocess.Popen(
                ["sh", "-c", f'ulimit -f {_MAX_FILE_BYTES // 512}; exec "$@"', "sh", *command],
                cwd=self.folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            try:
                status = process.wait(self._deadline - time.monotonic())
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            return Output(status, _whole_text(out), _whole_text(err))

    def installed(self, *names: str) -> list[Path]:
        """The paths of those of these files that TeX has."""
        return [Path(line) for line in self.run("kpsewhich", "--", *names).stdout.splitlines()] if names else []

    def may_have_read_outside(self) -> bool:
        """Whether the trace shows a file outside the draft and TeX's own folders, or is missing.

        `openin_any` misses some of pdfTeX's own commands. But its library traces each file that it opens, in every
        pass, where the document cannot erase it.
        """
        trees = self.run("kpsewhich", "-expand-braces", "$TEXMF").stdout.replace("!!", "").strip().split(os.pathsep)
        allowed = [self._scratch, *(Path(tree) for tree in trees if len(Path(tree).parts) > 2)]
        if "kdebug:fopen" not in self._trace:
            return True
        for name in {traced or recorded for traced, recorded in _OPENED_FILE.findall(self._trace)}:
            path = Path(os.path.normpath(self.folder / name))
            if path.name != "texmf.cnf" and not any(path.is_relative_to(folder) for folder in allowed):
                return True
        return False


def _whole_text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
