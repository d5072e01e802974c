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

_JOB = "jarvis-output"
_LOG_CHARACTERS = 20_000
_FILE_BYTES = 200 * 2**20
_PASSES = 5
_OPENED = re.compile(r"kdebug:fopen\((.*), r\w*\) => 0x0*[1-9a-f]|^INPUT (.*)", re.M)
_OUTSIDE = "It tried to read a file outside the draft, so neither the PDF nor the log is shown."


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
        job = _Job(Path(scratch).resolve(), seconds)
        for other, text in texts.items():
            (job.folder / other).write_text(text, encoding="utf-8")
        try:
            return job.typeset(texts[name]) if name.lower().endswith(".tex") else job.from_markdown(name, texts)
        except subprocess.TimeoutExpired:
            return Compiled(None, "", f"It took more than {seconds} s (`drafts.compile_seconds`), and was stopped.")


class _Job:
    def __init__(self, scratch: Path, seconds: int) -> None:
        self._scratch, self.folder, self._deadline = scratch, scratch / "draft", time.monotonic() + seconds
        self.folder.mkdir()
        own = dict.fromkeys(("HOME", "TMPDIR", "TEXMFHOME", "TEXMFVAR", "TEXMFCONFIG"), str(scratch))
        rules = {"openin_any": "p", "openout_any": "p", "shell_escape": "f", "KPATHSEA_DEBUG": "4"}
        self._environment = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"} | own | rules

    def from_markdown(self, name: str, texts: dict[str, str]) -> Compiled:
        """pandoc only translates. Citations go through BibTeX, so that TeX is the one program that opens files."""
        bibliographies = [
            f"--bibliography={file}" for file, text in texts.items() if file.endswith(".bib") and text.strip()
        ]
        options = [
            "--sandbox",
            "--standalone",
            "--natbib",
            "--variable=geometry:margin=2.5cm",
            "--variable=natbiboptions:round",
        ]
        # An image's path would be looked at by the writer, so each is replaced by its description.
        source = re.sub(r"!\[([^\]]*)\]\([^)]*\)", r"\1", texts[name])
        (self.folder / name).write_text(source, encoding="utf-8")
        pandoc = self._run("pandoc", "--from=markdown", "--to=latex", *options, *bibliographies, name)
        if pandoc.status:
            return Compiled(None, pandoc.stderr[-_LOG_CHARACTERS:], "pandoc could not convert it.")
        return self.typeset(
            pandoc.stdout.replace("\\begin{document}", f"{_symbols(''.join(texts.values()))}\\begin{{document}}", 1)
        )

    def typeset(self, latex: str) -> Compiled:
        (self.folder / f"{_JOB}.tex").write_text(latex, encoding="utf-8")
        status, trace = self._passes()
        if self._read_outside(trace):
            return Compiled(None, "", _OUTSIDE)
        log, pdf = self._text(".log"), self.folder / f"{_JOB}.pdf"
        shown = (log + self._text(".blg"))[-_LOG_CHARACTERS:]
        if status or not pdf.exists():
            error = re.search(r"^! (.*(?:\n.*){0,6}?\nl\.\d+.*|.*)", log, re.M)
            return Compiled(None, shown, error[1] if error else "LaTeX made no page.")
        if self._text(".bcf"):
            return Compiled(None, shown, "biber can read any file or URL, so it is not run. Use `backend=bibtex`.")
        return Compiled(pdf.read_bytes(), shown)

    def _passes(self) -> tuple[int, str]:
        """Run pdfLaTeX until the references settle. Returns its last exit status, and the trace of opened files.

        latexmk would do the same, but it hands names from the document to a shell.
        """
        options = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-recorder")
        trace = ""
        previous_references = ""
        for number in range(_PASSES):
            latex = self._run("pdflatex", *options, f"{_JOB}.tex")
            trace += latex.stderr + self._text(".fls")
            if latex.status:
                break
            if number == 0 and "\\bibdata" in self._text(".aux"):
                trace += self._run("bibtex", _JOB).stderr
            if number == 0 and self._text(".idx"):
                trace += self._run("makeindex", _JOB).stderr
            references = self._text(".aux") + self._text(".toc")
            if references == previous_references:
                break
            previous_references = references
        return latex.status, trace

    def _read_outside(self, trace: str) -> bool:
        """`openin_any` misses some of pdfTeX's own commands, but its library traces each file that it opens, in every
        pass, where the document cannot erase it. With no trace, nothing can be vouched for."""
        trees = self._run("kpsewhich", "-expand-braces", "$TEXMF").stdout.replace("!!", "").strip().split(os.pathsep)
        allowed = [self._scratch, *(Path(tree) for tree in trees if len(Path(tree).parts) > 2)]
        opened = {
            Path(os.path.normpath(self.folder / (traced or recorded))) for traced, recorded in _OPENED.findall(trace)
        }
        strangers = (path for path in opened if path.name != "texmf.cnf" and not any(map(path.is_relative_to, allowed)))
        return "kdebug:fopen" not in trace or any(strangers)

    def _text(self, suffix: str) -> str:
        path = self.folder / f"{_JOB}{suffix}"
        return path.read_text(errors="replace") if path.exists() else ""

    def _run(self, *command: str) -> _Output:
        """Output goes to files, whose size is limited, since a loop can print without end."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            process = subprocess.Popen(
                ["sh", "-c", f'ulimit -f {_FILE_BYTES // 512}; exec "$@"', "sh", *command],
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


def _symbols(text: str) -> str:
    """pdfLaTeX knows accented Latin letters, but not the Greek and the signs that researchers type."""
    known = get_builtin_uni2latex_dict()
    codes = sorted({ord(char) for char in text if 0x370 <= ord(char) < 0x2000 or ord(char) >= 0x2070} & known.keys())
    return "".join(f"\\DeclareUnicodeCharacter{{{code:04X}}}{{{known[code]}}}\n" for code in codes)
