"""Finding a paper's title on its first page."""

import re
from dataclasses import dataclass

from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.headings import looks_like_heading
from jarvis_pipeline.convert.metadata.authors import names_in
from jarvis_pipeline.convert.metadata.lines import Line, body_size

_ARTICLE_TYPE_LABEL = re.compile(
    r"(?:(?:open|original|research|review|regular|full|short|brief|special|technical|invited|case|working|accepted|author|"
    r"article|paper|report|letters?|communications?|access|manuscript|length|issue|editorial|perspective|commentary|"
    r"investigation|contribution|preprint|draft|new|results|contents|in|press|thesis|dissertation|doctoral|phd|master.s)\W*)+",
    re.I,
)
_NOT_A_TITLE = re.compile(
    r"https?:|www\.|\S@\S|^arxiv:|\bdoi\b|\bis[sb]n\b|©|\bvol(?:ume|\.) ?\d|contents lists|sciencedirect|to cite this|"
    r"^(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions|annals) (?:of|on)\b|"
    r"^(?:department|faculty|school) of\b|"
    r"^(?:the )?(?:[\w-]+ ){0,3}(?:universit\w+|institute of technology)(?: (?:of|de|di|at|zu))?(?:,? [\w-]+){0,2}$|"
    r"^(?:\w+ ){0,2}(?:universit(?:ät|é|à|at|eit|et)|universidade?|hochschule|politecnico)\b(?: [\w-]+){0,8}$|"
    r"^(?:c ?o ?n ?t ?e ?n ?t ?s|table of contents|inhaltsverzeichnis)$|"
    r"^(?:an? )?(?:\w+ )?(?:thesis|dissertation) (?:submitted|presented)|partial fulfil|"
    r"^(?:published|submitted|accepted) (?:as|in|to|for)\b",
    re.I,
)
_JUNK_EMBEDDED = re.compile(
    r"\.\w{2,4}$|\d\.\.\d|^microsoft |^untitled|^slide \d|^\S*$|^doi|^pii|template|^title", re.I
)


@dataclass(frozen=True)
class Title:
    text: str
    lines: list[Line]


def embedded_title(raw: str) -> str | None:
    title = one_line(raw)
    return title if len(title) > 5 and not _JUNK_EMBEDDED.search(title) and not _NOT_A_TITLE.search(title) else None


def find_title(lines: list[Line], height: float, embedded: str | None, known_words: set[str]) -> Title | None:
    """The most prominent run of lines that reads like a title. Type no different from the body's is no evidence."""
    if labelled := _labelled_title(lines, known_words):
        return labelled
    body = body_size(lines)
    best = None
    best_score = 0.0
    candidates = [line for line in lines if line.y < 0.75 * height and not _ARTICLE_TYPE_LABEL.fullmatch(line.text)]
    runs = _runs(candidates, known_words)
    for run in runs:
        first = run[0]
        text = _joined_text(run, known_words)
        letters = len(re.findall(r"[^\W\d]", text))
        if letters < 4 or len(text) > 350 or _NOT_A_TITLE.search(text) or looks_like_heading(text, alone=False):
            continue
        confirmed = embedded is not None and _confirms(embedded, text)
        has_byline = _is_followed_by_names(run, lines, known_words)
        is_top_and_largest = run is runs[0] and first.size >= max(line.size for line in lines) - 0.5
        set_apart = first.size > 1.12 * body or (is_top_and_largest and (has_byline or first.main.bold))
        if not (confirmed or set_apart or (first.main.bold and has_byline)):
            continue
        score = first.size
        if confirmed:
            score *= 1.5
        if has_byline:
            score *= 1.3
        score *= 1 - 0.3 * first.y / height
        score *= _length_factor(text, letters)
        if score > best_score:
            best = Title(text, run)
            best_score = score
    return best or _above_thesis_formula(lines, known_words)


def _length_factor(text: str, letters: int) -> float:
    """A factor that lowers the score of a short text, since a journal's name is large and short."""
    if letters < 15 and " " not in text:
        return 0.45
    if letters < 25 and text.count(" ") < 3:
        return 0.7
    return 1


def _above_thesis_formula(lines: list[Line], known_words: set[str]) -> Title | None:
    """The lines above `by` or `A thesis`, since many universities ask for one size of type on the title page."""
    formula = re.compile(r"by$|an? (?:\w+ )?(?:thesis|dissertation)\b", re.I)
    formula_index = next((index for index, line in enumerate(lines[:7]) if formula.match(line.text)), 0)
    above = [line for line in lines[:formula_index] if not _NOT_A_TITLE.search(line.text)]
    return Title(_joined_text(above, known_words), above) if above else None


def _labelled_title(lines: list[Line], known_words: set[str]) -> Title | None:
    """`Title: …` on a manuscript, or the lines above JSTOR's `Author(s):`."""
    for index, line in enumerate(lines[:12]):
        if line.text.startswith("Author(s):") and 0 < index <= 4:
            above = [earlier for earlier in lines[:index] if not re.match(r"Chapter Author|Book Title", earlier.text)]
            return (
                Title(re.sub(r"^(?:Chapter )?Title: ", "", _joined_text(above, known_words)), above) if above else None
            )
        if re.match(r"(?:Full )?Title ?: \w", line.text, re.I):
            run = [line]
            for following in lines[index + 1 : index + 4]:
                if not _extends(run[-1], following) or re.match(r"[\w ()]{1,20}:", following.text):
                    break
                run.append(following)
            return Title(_joined_text(run, known_words).partition(":")[2].strip(), run)
    return None


def _runs(lines: list[Line], known_words: set[str]) -> list[list[Line]]:
    """Group the lines into runs of one style, each line just below the last."""
    runs: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        run = next((run for run in reversed(runs) if _extends(run[-1], line)), None)
        byline = "," in line.unmarked and len(names_in(line.unmarked, known_words)) > 1
        is_further_apart = run and len(run) > 1 and line.y - run[-1].y > 1.4 * (run[1].y - run[0].y)
        if run and not byline and not is_further_apart:
            run.append(line)
        else:
            runs.append([line])
    return runs


def _extends(last: Line, line: Line) -> bool:
    # A formula or a logo can change the weight of a title's last line.
    unfinished = re.search(r"\b(?:of|for|and|in|on|to|the|with|via)$", last.text) is not None
    same_weight = last.main.bold == line.main.bold or not _fonts_of_words(last).isdisjoint(_fonts_of_words(line))
    same_style = abs(last.size - line.size) < 0.6 and (same_weight or unfinished)
    return same_style and 0.5 * line.size < line.y - last.y < 2.5 * line.size and line.overlaps(last.left, last.right)


def _fonts_of_words(line: Line) -> set[str]:
    """The fonts that set a few words of the line. A species' name in italics may be the longest part of it."""
    return {span.font for span in line.spans if len(span.text.split()) >= 3}


def _joined_text(run: list[Line], known_words: set[str]) -> str:
    def mended(broken: re.Match[str]) -> str:
        """Titles are seldom hyphenated, so the hyphen stays unless the paper has the word without it."""
        return broken[1] + broken[2] if (broken[1] + broken[2]).lower() in known_words else broken[0]

    text = re.sub(r"(\w+)[-‐]\n(\w+)", mended, "\n".join(line.text for line in run))
    text = re.sub(r"(?<=\w[-‐–—/])\n", "", text)
    return one_line(text.replace("\u00ad\n", "").replace("\u00ad", "")).rstrip("*∗†‡⋆✩☆ ")


def _confirms(embedded: str, text: str) -> bool:
    """Whether the embedded title matches the text, though it is often cut short or has the site's name added."""
    short, long = sorted((squash(embedded), squash(text)), key=len)
    return short in long and len(short) >= max(12, 0.6 * len(long))


def _is_followed_by_names(run: list[Line], lines: list[Line], known_words: set[str]) -> bool:
    last = run[-1]
    below = [line for line in lines if line.y > last.y + 2 and line.overlaps(run[0].left, run[0].right)]
    nearest = sorted(below, key=lambda line: line.y)[:2]
    larger_between = nearest and nearest[0].size > last.size + 0.5
    return not larger_between and any(names_in(line.unmarked, known_words) for line in nearest)
