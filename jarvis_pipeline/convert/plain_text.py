"""A page's text without layout analysis: its blocks in the order in which the PDF draws them."""

import re

from jarvis_core.text.hyphens import unwrap
from jarvis_pipeline.convert import headings
from jarvis_pipeline.convert.page_text.passages import Typist
from jarvis_pipeline.convert.printed.page import Line


def paragraphs(blocks: list[str], known_words: set[str]) -> str:
    """Markdown from blocks of wrapped lines. Blocks that run on are joined: double spacing makes each line one."""
    joined: list[str] = []
    paragraph_has_ended = True
    for block in blocks:
        first, _, rest = block.partition("\n")
        if re.fullmatch(r"[\d.]+", first.strip()) and rest:
            name, _, rest = rest.partition("\n")
            first = f"{first.strip()} {name}"
        if headings.looks_like_heading(first.strip(), alone=not rest):
            joined.append(f"{'#' * headings.level(first.strip())} {first.strip()}")
            block = rest
            paragraph_has_ended = True
        if block and not paragraph_has_ended and (block[0].islower() or len(joined[-1].rpartition("\n")[2]) > 70):
            joined[-1] += f"\n{block}"
        elif block:
            joined.append(f"\\{block}" if block.startswith("#") else block)
        paragraph_has_ended = not block or block[-1] in ".!?:。"
    return "\n\n".join(unwrap(paragraph, known_words) for paragraph in joined)


def in_drawn_order(lines: list[Line], typist: Typist) -> str:
    """The lines as paragraphs, with their exponents, raised marks and ligatures mended."""
    blocks: dict[int, list[str]] = {}
    for line in lines:
        blocks.setdefault(line.block, []).append(typist.line(line))
    texts = ["\n".join(block).strip() for block in blocks.values()]
    return paragraphs([text for text in texts if text], typist.known_words)
