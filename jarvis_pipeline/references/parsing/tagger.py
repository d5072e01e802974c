"""Labelling the parts of a reference with the trained CRF."""

import threading
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import pycrfsuite

from jarvis_pipeline.references.parsing.features import token_features, tokenize

MODEL = Path(__file__).with_name("references.crfsuite")
SEPARATOR = "after-"
"""The prefix of labels for the text between parts, such as `after-title`. They let the CRF learn the parts' order."""

_TAGGER_LOCK = threading.Lock()


@dataclass(frozen=True)
class Part:
    """A run of a reference's text with one label, such as `author`, `title` or `venue`."""

    label: str
    text: str


@cache
def _tagger() -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(MODEL))
    return tagger


def labelled_parts(text: str) -> list[Part]:
    """The parts of a reference in order, without the separators between them."""
    tokens = tokenize(text)
    features = token_features(tokens)
    # A tagger holds the sequence that it is working on.
    with _TAGGER_LOCK:
        labels = _tagger().tag(features)
    parts = []
    for label, pairs in groupby(zip(labels, tokens, strict=True), key=lambda pair: pair[0]):
        run = [token for _, token in pairs]
        if not label.startswith(SEPARATOR):
            parts.append(Part(label, text[run[0].start() : run[-1].end()]))
    return parts
