"""The layout model's regions of a page, and their assembly into Markdown that is checked against the plain text."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import pymupdf

from jarvis_core.text.strings import coverage, printable, squash
from jarvis_pipeline.convert import headings
from jarvis_pipeline.convert.printed.page import Box

# If layout analysis loses more than this share of a page, the plain text stands. Smaller losses are appended.
_TOLERATED_LOSS = 0.25
_STYLE = re.compile(r"\*\*|~~|`+|</?(?:u|mark|sub|sup)>|<!--.*?-->|(?<![^\W_])_(?=\S)|(?<=\S)_(?![^\W_])")


@dataclass(frozen=True)
class Region:
    """A part of a page, as the layout model sees it."""

    kind: str
    """The model's class, such as `text`, `section-header`, `table` or `picture`."""
    box: Box
    markdown: str


def layout_regions(page: pymupdf.Page) -> list[Region]:
    """The page's regions, in the order in which the model would read them."""
    (found,) = _converter().to_markdown(page.parent, pages=[page.number], page_chunks=True, use_ocr=False)
    return [Region(box["class"], Box(*box["bbox"]), found["text"][slice(*box["pos"])]) for box in found["page_boxes"]]


def assemble(boxes: list[tuple[str, str]], plain: str, margins: str) -> str | None:
    """Join a page's boxes, each a class and its text, without running text. None if too much text is lost."""
    body = squash(plain)
    running = squash(margins)
    kept = []
    dropped = []
    for kind, text in boxes:
        squashed = squash(text)
        repeats = coverage(squashed, running) > 0.6
        if kind in ("page-header", "page-footer") and (repeats or squashed.isdigit()):
            dropped.append(text)
        elif squashed and not (repeats and coverage(squashed, body) < 0.5):
            kept.append(_as_markdown(kind, text))
    converted = _restore_ligatures("\n\n".join(kept), plain)
    converted = _restore_hyphens(converted, plain)
    lost = _lost_sentences(plain, "\n".join([converted, *dropped]))
    if not converted or sum(map(len, lost)) > _TOLERATED_LOSS * len(plain):
        return None
    return "\n\n".join([converted, *lost])


@cache
def _converter() -> Any:
    import onnxruntime

    class SingleThreadedSession(onnxruntime.InferenceSession):  # type: ignore[misc]
        def __init__(self, model: Any, sess_options: Any = None, *args: Any, **kwargs: Any) -> None:
            options = sess_options or onnxruntime.SessionOptions()
            # There is a worker per core.
            options.intra_op_num_threads = 1
            # An arena saves the image model a tenth of a page's time. It never shrinks, so the other models, whose
            # input grows with the page, have none: one dense table would hold 600 MB for good.
            options.enable_cpu_mem_arena = "feature_imf" in str(model)
            super().__init__(model, options, *args, **kwargs)

    # PyMuPDF has no options for its models' runtime.
    onnxruntime.InferenceSession = SingleThreadedSession
    onnxruntime.disable_telemetry_events()
    import pymupdf4llm

    return pymupdf4llm


def unstyled(markdown: str) -> str:
    """The model's Markdown without its inline styles."""
    text = _STYLE.sub("", re.sub(r"^(?:#+|>) ", "", markdown.strip())).replace("<br>", " ")
    text = re.sub(r"\u00ad\s*", "", printable(text))
    text = re.sub(" +", " ", text)
    # Styles leave spaces behind, before punctuation and inside brackets.
    return re.sub(r" (?=[,.;:)\]](?:\s|$)|\n)|(?<=[(\[]) ", "", text).strip()


def _as_markdown(kind: str, text: str) -> str:
    if kind in ("title", "section-header") and len(text) < 200:
        line = " ".join(text.split())
        return f"{'#' * headings.level(line)} {line}"
    return re.sub(r"^#", r"\\#", text, flags=re.M)


def _restore_ligatures(converted: str, plain: str) -> str:
    """pymupdf4llm ignores a PDF's own spelling of a ligature, and writes U+FFFD where the plain text has `fi`."""

    def spelled(word: re.Match[str]) -> str:
        found = re.search(r"\b" + word[0].replace("\ufffd", r"\w{1,3}") + r"\b", plain)
        return found[0] if found and len(word[0].replace("\ufffd", "")) > 1 else word[0]

    return re.sub(r"\w*(?:\ufffd\w*){1,3}", spelled, converted) if "\ufffd" in converted else converted


def _restore_hyphens(converted: str, plain: str) -> str:
    """pymupdf4llm drops every hyphen at a line's end, so it writes `wellknown` where the plain text knows better."""
    compounds = {re.sub("[-‐]", "", word): word for word in re.findall(r"\w+(?:[-‐]\w+)+", plain)}
    for joined, word in compounds.items():
        if joined in converted and joined not in plain:
            converted = re.sub(rf"\b{joined}\b", word, converted)
    return converted


def _lost_sentences(plain: str, converted: str) -> list[str]:
    """Sentences of the plain text with words that layout lacks, or that it has scrambled."""
    squashed = squash(converted)
    lost = []
    for sentence in re.split(r"\n\n(?:#+ )?|(?<=[a-z]{2}[.?!]) ", plain.lstrip("# ")):
        in_order = coverage(squash(sentence), squashed)
        if in_order > 0.9:
            continue
        words = [squash(word) for word in re.findall(r"[^\W\d_]{3,}|\d{2,}", sentence)]
        absent = sum(word not in squashed for word in words)
        # Tables and formulas are rearranged on purpose.
        is_prose = len(re.findall(r"\b[^\W\d_A-Z]{2,}\b", sentence)) > max(7, 0.7 * len(sentence.split()))
        if absent > 0.25 * len(words) or (is_prose and in_order < 0.5):
            lost.append(sentence)
    return lost
