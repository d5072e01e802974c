"""What to tell someone who lacks a program or a package."""

from fnmatch import fnmatch
from pathlib import PurePath

_TEX = (
    "Install TeX Live: `sudo apt install texlive-latex-recommended texlive-fonts-recommended lmodern` on Debian or "
    "Ubuntu, or `brew install --cask mactex-no-gui` on macOS."
)
_PANDOC = "Install pandoc: `sudo apt install pandoc` on Debian or Ubuntu, or `brew install pandoc` on macOS."
_FILES_BY_DEBIAN_PACKAGE = {
    "lmodern": "lmodern",
    "texlive-latex-recommended": "booktabs beamer caption fancyvrb float listings microtype scrartcl setspace xcolor",
    "texlive-latex-extra": "cleveref csquotes enumitem framed lipsum multirow soul titlesec todonotes ucs wrapfig xurl",
    "texlive-plain-generic": "ulem",
    "texlive-pictures": "pgf* tikz*",
    "texlive-science": "algorithm algorithm2e algorithmic algpseudocode mhchem physics siunitx",
    "texlive-bibtex-extra": "apacite biblatex chicago vancouver",
    "texlive-publishers": "IEEEtran aastex* achemso acmart apa7 elsarticle* llncs mnras revtex4-?",
    "texlive-lang-cyrillic": "t2?enc",
    "texlive-lang-greek": "lgrenc textgreek",
    "texlive-lang-other": "t5enc vietnam",
}
_TEX_LIVE_PACKAGES = {
    "aastex": "aastex*",
    "algorithmicx": "algpseudocode",
    "algorithms": "algorithm algorithmic",
    "cyrillic": "t2?enc",
    "elsarticle": "elsarticle*",
    "greek-fontenc": "lgrenc",
    "koma-script": "scrartcl",
    "pgf": "pgf pgfcore pgffor pgfkeys pgfmath tikz",
    "revtex": "revtex4-2",
    "vntex": "t5enc vietnam",
}
"""The files of those packages of TeX Live that are not named after them."""


def missing_programs(programs: list[str]) -> str:
    advice = [_TEX] if set(programs) - {"pandoc"} else []
    if "pandoc" in programs:
        advice.append(_PANDOC)
    verb = "is" if len(programs) == 1 else "are"
    return f"Making a PDF needs {' and '.join(programs)}, which {verb} not installed. {' '.join(advice)}"


def missing_package(file: str) -> str:
    """The message for a class, package, style or font definition that TeX does not have."""
    stem = PurePath(file).stem
    tlmgr = f"`tlmgr install {_package_with(stem, _TEX_LIVE_PACKAGES) or stem.lower()}`"
    if debian := _package_with(stem, _FILES_BY_DEBIAN_PACKAGE):
        return f"TeX lacks `{file}`. Install it with `sudo apt install {debian}` on Debian or Ubuntu, or else {tlmgr}."
    return (
        f"TeX lacks `{file}`. Check the name, and install it with {tlmgr}. On Debian or Ubuntu, "
        f"`apt-file search {file}` names the package for `sudo apt install`, most often `texlive-latex-extra`."
    )


def missing_language(language: str) -> str:
    return (
        f"TeX lacks the language `{language}`. Install babel's package for it, such as `tlmgr install babel-german`, "
        "or `sudo apt install texlive-lang-german` on Debian or Ubuntu. `texlive-lang-all` has every language."
    )


def _package_with(stem: str, patterns_by_package: dict[str, str]) -> str | None:
    for package, patterns in patterns_by_package.items():
        if any(fnmatch(stem, pattern) for pattern in patterns.split()):
            return package
    return None
