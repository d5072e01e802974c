"""Telling the kinds of thesis apart, by the words in which a service or a reference manager gives the degree."""

import re

_BELOW_A_DOCTORATE = re.compile(
    r"master|bachelor|[mb]athesis|magist|diplom|honou?rs|undergrad|senior|licen[ct]iat|maestr|mestrado|mémoire"
    r"|\b[mb]\.? ?(?:a|s|sc|eng|phil|res|tech|ed|ba)\b",
    re.I,
)


def thesis_type(degree: str) -> str:
    """BibTeX's type for a thesis. It has only two, so a bachelor's thesis is a `mastersthesis` that names its kind."""
    return "mastersthesis" if _BELOW_A_DOCTORATE.search(degree) else "phdthesis"
