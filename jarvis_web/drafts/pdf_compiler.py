"""Making a PDF from a draft. TeX is a programming language, and a model may have written the draft."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from jarvis_core.errors import JarvisError, UsageError

_JOB_NAME = "jarvis-output"
_LOG_CHARACTERS = 20_000
_MAX_FILE_BYTES = 200 * 2**20
_MAX_PASSES = 5
_OPENED_FILE = re.compile(r"kdebug:fopen\((.*), r\w*\) => 0x0*[1-9a-f]|^INPUT (.*)", re.M)
_READ_OUTSIDE_MESSAGE = "It tried to read a file outside the draft, so neither the PDF nor the log is shown."
_PANDOC_OPTIONS = (
    "--from=markdown",
    "--to=latex",
    "--sandbox",
    "--standalone",
    "--natbib",
    "--variable=geometry:margin=2.5cm",
    "--variable=natbiboptions:round",
)


@dataclass(frozen=True)
class Compiled:
    pdf: bytes | None
    log: str
    problem: str | None = None


@dataclass(frozen=True)
class _Output:
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class _LatexRun:
    status: int
    """The exit status of pdfLaTeX's last pass."""
    trace: str
    """The debugging output of every pass, which names each file that was opened."""


def missing_tools(name: str) -> list[str]:
    needed = ["pdflatex", "bibtex"]
    if name.lower().endswith(".md"):
        needed.append("pandoc")
    return [tool for tool in needed if not shutil.which(tool)]


def compile_pdf(texts: dict[str, str], name: str, seconds: int) -> Compiled:
    """Typeset one of a draft's files, in a scratch folder that holds the draft's files and nothing else."""
    if not name.lower().endswith((".md", ".tex")) or name not in texts:
        raise UsageError("Only a draft's .md and .tex files make a PDF.")
    if missing := missing_tools(name):
        raise JarvisError(f"Making a PDF needs {' and '.join(missing)}, which is not installed.")
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        job = _LatexJob(Path(scratch).resolve(), seconds)
        for other, text in texts.items():
            (job.folder / other).write_text(text, encoding="utf-8")
        try:
            if name.lower().endswith(".tex"):
                return job.typeset(texts[name])
            return job.from_markdown(name, texts)
        except subprocess.TimeoutExpired:
            return Compiled(None, "", f"It took more than {seconds} s (`drafts.compile_seconds`), and was stopped.")


class _LatexJob:
    def __init__(self, scratch: Path, seconds: int) -> None:
        self._scratch = scratch
        self._deadline = time.monotonic() + seconds
        self.folder = scratch / "draft"
        self.folder.mkdir()
        homes = dict.fromkeys(("HOME", "TMPDIR", "TEXMFHOME", "TEXMFVAR", "TEXMFCONFIG"), str(scratch))
        restrictions = {"openin_any": "p", "openout_any": "p", "shell_escape": "f", "KPATHSEA_DEBUG": "4"}
        self._environment = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"} | homes | restrictions

    def from_markdown(self, name: str, texts: dict[str, str]) -> Compiled:
        """Translate a Markdown file to LaTeX with pandoc, and typeset that.

        Citations go through BibTeX, so that TeX is the one program that opens files.
        """
        bibliographies = [
            f"--bibliography={file}" for file, text in texts.items() if file.endswith(".bib") and text.strip()
        ]
        # An image's path would be looked at by the writer, so each is replaced by its description.
        source = re.sub(r"!\[([^\]]*)\]\([^)]*\)", r"\1", texts[name])
        (self.folder / name).write_text(source, encoding="utf-8")
        pandoc = self._run("pandoc", *_PANDOC_OPTIONS, *bibliographies, name)
        if pandoc.status:
            return Compiled(None, pandoc.stderr[-_LOG_CHARACTERS:], "pandoc could not convert it.")
        declarations = _symbol_declarations("".join(texts.values()))
        latex = pandoc.stdout.replace("\\begin{document}", declarations + "\\begin{document}", 1)
        return self.typeset(latex)

    def typeset(self, latex: str) -> Compiled:
        (self.folder / f"{_JOB_NAME}.tex").write_text(latex, encoding="utf-8")
        run = self._run_passes()
        if self._may_have_read_outside(run.trace):
            return Compiled(None, "", _READ_OUTSIDE_MESSAGE)
        log = self._output_text(".log")
        shown = (log + self._output_text(".blg"))[-_LOG_CHARACTERS:]
        pdf = self.folder / f"{_JOB_NAME}.pdf"
        if run.status or not pdf.exists():
            error = re.search(r"^! (.*(?:\n.*){0,6}?\nl\.\d+.*|.*)", log, re.M)
            return Compiled(None, shown, error[1] if error else "LaTeX made no page.")
        if self._output_text(".bcf"):
            return Compiled(None, shown, "biber can read any file or URL, so it is not run. Use `backend=bibtex`.")
        return Compiled(pdf.read_bytes(), shown)

    def _run_passes(self) -> _LatexRun:
        """Run pdfLaTeX until the references settle.

        latexmk would do the same, but it hands names from the document to a shell.
        """
        options = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-recorder")
        trace = ""
        previous_references = ""
        for number in range(_MAX_PASSES):
            latex = self._run("pdflatex", *options, f"{_JOB_NAME}.tex")
            trace += latex.stderr + self._output_text(".fls")
            if latex.status:
                break
            if number == 0 and "\\bibdata" in self._output_text(".aux"):
                trace += self._run("bibtex", _JOB_NAME).stderr
            if number == 0 and self._output_text(".idx"):
                trace += self._run("makeindex", _JOB_NAME).stderr
            references = self._output_text(".aux") + self._output_text(".toc")
            if references == previous_references:
                break
            previous_references = references
        return _LatexRun(latex.status, trace)

    def _may_have_read_outside(self, trace: str) -> bool:
        """Whether the trace shows a file outside the draft and TeX's own folders, or is missing.

        `openin_any` misses some of pdfTeX's own commands. But its library traces each file that it opens, in every
        pass, where the document cannot erase it.
        """
        trees = self._run("kpsewhich", "-expand-braces", "$TEXMF").stdout.replace("!!", "").strip().split(os.pathsep)
        allowed = [self._scratch, *(Path(tree) for tree in trees if len(Path(tree).parts) > 2)]
        if "kdebug:fopen" not in trace:
            return True
        for name in {traced or recorded for traced, recorded in _OPENED_FILE.findall(trace)}:
            path = Path(os.path.normpath(self.folder / name))
            if path.name != "texmf.cnf" and not any(path.is_relative_to(folder) for folder in allowed):
                return True
        return False

    def _output_text(self, suffix: str) -> str:
        path = self.folder / f"{_JOB_NAME}{suffix}"
        return path.read_text(errors="replace") if path.exists() else ""

    def _run(self, *command: str) -> _Output:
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
            return _Output(status, _whole_text(out), _whole_text(err))


def _whole_text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _symbol_declarations(text: str) -> str:
    """The preamble lines that teach pdfLaTeX the Greek letters and signs in `text`. It knows accented Latin ones."""
    known = get_builtin_uni2latex_dict()
    used = {ord(char) for char in text}
    codes = sorted(code for code in used & known.keys() if 0x370 <= code < 0x2000 or code >= 0x2070)
    return "".join(f"\\DeclareUnicodeCharacter{{{code:04X}}}{{{known[code]}}}\n" for code in codes)
