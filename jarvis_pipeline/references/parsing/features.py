"""The tokens of a reference, and what the CRF sees of each. After a change here, the model must be trained again."""

import re
from functools import lru_cache

Token = re.Match[str]

_TOKEN = re.compile(r"(?P<link>(?:https?://|www\.|10\.\d{4,9}/)\S*[^\s.,;)\]])|(?:[^\W\d_]|[\u0300-\u036f´¨])+|\d+|\S")
_YEAR = re.compile(r"1[6-9]\d\d|20\d\d")
_PUNCTUATION = dict(zip("‐‑‒–—−“”„«»‘’`，、。．：；（）", '------"""""\'\'\',,..:;()', strict=True))
_WORD_CLASSES = {
    "month": "jan january feb february mar march apr april may jun june jul july aug august sep sept september oct "
    "october nov november dec december",
    "function": "a an the of for on to with from by at as is are its their using during between via into through",
    "particle": "van von de der den del della da dos du di la le el al ben ter",
    "meeting": "proceedings proc conference conf symposium symp workshop congress meeting annual",
    "journal": "journal j review reviews rev letters lett annals ann acta bulletin bull transactions trans archives "
    "arch res sci int am eur med biol chem phys mol clin nat nature science plos bmc lancet front frontiers biorxiv "
    "medrxiv arxiv corr preprint commun appl environ ecol technol eng soc natl microbiol pharmacol biochem",
    "publisher": "press springer wiley elsevier verlag publishers publishing academic routledge books inc ltd crc sage",
    "organisation": "university univ institute organization organisation committee commission council association "
    "society agency ministry department collaboration consortium group team centre center centers office bureau "
    "foundation administration authority nations union network ministère ministerio gmbh corporation",
    "editor": "ed eds editor editors edited hrsg",
    "edition": "edition edn thesis dissertation phd report available accessed retrieved online internet",
}
_CLASS_OF_WORD = {word: name for name, words in _WORD_CLASSES.items() for word in words.split()}
_EDGE = "^"


def tokenize(text: str) -> list[Token]:
    """Split a text into words, numbers, single marks and whole links."""
    return list(_TOKEN.finditer(text))


def token_features(tokens: list[Token]) -> list[list[str]]:
    """The names of the features that hold for each token."""
    printed = ["URL" if token["link"] else _PUNCTUATION.get(token[0], token[0]) for token in tokens]
    words = [_EDGE] * 2 + [word.lower() for word in printed] + [_EDGE] * 2
    shapes = [_EDGE] * 3 + [_shape(word) for word in printed] + [_EDGE] * 3
    phrases = _phrase_features(shapes[3:-3], words[2:-2])
    rows = []
    for index, token in enumerate(tokens):
        before3, before2, before, shape, after, after2, after3 = shapes[index : index + 7]
        spaced = token.string[token.end() : token.end() + 1] == " "
        context = [
            f"w-1={words[index + 1]}",
            f"w+1={words[index + 3]}",
            f"w-2={words[index]}",
            f"w+2={words[index + 4]}",
            f"s-1={before} {shape}",
            f"s+1={shape} {after} {spaced:d}",
            f"s-2={before2} {before} {shape}",
            f"s+2={shape} {after} {after2}",
            f"s-3={before3} {before2} {before}",
            f"s+3={after} {after2} {after3}",
            f"at={8 * index // len(tokens)}",
        ]
        rows.append([*_word_features(printed[index]), *context, *phrases[index]])
    return rows


@lru_cache(maxsize=20_000)
def _word_features(word: str) -> tuple[str, ...]:
    lower = word.lower()
    features = [f"s={_shape(word)}"]
    if not word.isdigit():
        features.append(f"w={lower}")
    if word.isalpha() and len(word) > 4:
        features.append(f"end={lower[-3:]}")
    if lower in _CLASS_OF_WORD and word != "J":
        features.append(f"class={_CLASS_OF_WORD[lower]}")
    return tuple(features)


@lru_cache(maxsize=20_000)
def _shape(word: str) -> str:
    if word.isdigit():
        return "year" if _YEAR.fullmatch(word) else "9" * min(len(word), 4)
    if word == "URL" or not any(map(str.isalpha, word)):
        return word
    if word.isupper():
        return "A" if len(word) == 1 else "AA" if len(word) <= 3 else "AAAA"
    if word.islower():
        return "a" if len(word) <= 3 else "aaaa"
    if word[0].isupper():
        return "Aa" if len(word) <= 4 else "Aaaa"
    if word[0].islower():
        return "aA"
    # In Chinese, Japanese and Korean, a name has up to three characters and a title has more.
    return "x" if len(word) <= 3 else "xx" if len(word) <= 7 else "xxx"


def _phrase_features(shapes: list[str], words: list[str]) -> list[list[str]]:
    """Describe the phrase that each token is in, and what came before it. A phrase runs up to a separating mark."""
    rows: list[list[str]] = []
    quoted = bracketed = seen_year = seen_prose = seen_in = False
    stops = 0
    phrases = _phrases(shapes)
    kinds = [_phrase_kind(shapes[phrase], words[phrase]) for phrase in phrases] + [_EDGE]
    for number, phrase in enumerate(phrases):
        kind = kinds[number]
        seen_in = seen_in or (words[phrase.start] == "in" and stops > 0)
        history = f"seen={seen_year:d}{seen_prose:d}{seen_in:d}{min(stops, 3)}"
        for shape in shapes[phrase]:
            quoted ^= shape == '"'
            bracketed = shape in "([" or (bracketed and shape not in ")]")
            row = [history, f"p={kind}", f"within={quoted:d}{bracketed:d}"]
            if not shape[0].isalnum():
                row.append(f"p+1={shape} {kinds[number + 1]}")
            rows.append(row)
        seen_year = seen_year or "year" in shapes[phrase]
        seen_prose = seen_prose or kind.startswith("prose")
        stops += shapes[phrase][-1] in ".?" and shapes[phrase][-2:-1] != ["A"]
    return rows


def _phrases(shapes: list[str]) -> list[slice]:
    ends = [index + 1 for index, shape in enumerate(shapes[:-1]) if shape in ".,;:?("] + [len(shapes)]
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False) if end > start]


def _phrase_kind(shapes: list[str], words: list[str]) -> str:
    """Sum up a phrase: whether it is lower-case prose, how long it is, and the most telling class of word in it."""
    length = sum(shape[0].isalpha() and shape != "year" for shape in shapes)
    size = length if length < 4 else 4 if length < 7 else 7
    case = "prose" if "aaaa" in shapes and length > 2 else "other"
    classes = {_CLASS_OF_WORD.get(word) for word in words if word != "j" or length > 1}
    telling = next((name for name in ("meeting", "publisher", "journal", "organisation") if name in classes), "")
    return f"{case}{size}{telling}"
