"""A short sample of a text's word pairs, by which it is recognised after it has been edited."""

import zlib

import numpy as np

from jarvis_core.text.strings import words

SIZE = 24
_DIGITS = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def sketch_of(text: str) -> str:
    """The smallest hashes of the text's word pairs, in hex. Sketches are stored, so this must never change."""
    hashes = np.array([0, *(zlib.crc32(word.encode()) for word in words(text))], np.uint64)
    pairs = ((hashes[:-1] * _MIXER + hashes[1:]) * _MIXER) >> np.uint64(32)
    return np.unique(pairs)[:SIZE].astype(">u4").tobytes().hex()


def samples(sketch: str) -> list[str]:
    """The hashes in a sketch, smallest first."""
    return [sketch[start : start + _DIGITS] for start in range(0, len(sketch), _DIGITS)]


def containment(part: str, whole: str) -> float:
    """About how much of the text sketched by `part` occurs in the text sketched by `whole`, from 0 to 1."""
    whole_samples = samples(whole)
    # A full sketch says nothing about hashes beyond its largest.
    comparable = [sample for sample in samples(part) if len(whole_samples) < SIZE or sample <= whole_samples[-1]]
    return len(set(comparable).intersection(whole_samples)) / len(comparable) if comparable else 0


def overlap(one: str, other: str) -> float:
    """How much of the shorter text is in the longer. It stays high when a text is added to or cut down."""
    return max(containment(one, other), containment(other, one))


def similarity(one: str, other: str) -> float:
    """How much of the longer text is in the shorter. It is high only for texts that are nearly the same."""
    return min(containment(one, other), containment(other, one))
