"""A draft that cites real papers: true sentences, and as many with a number or a quotation changed by seed."""

import random
import re

import pymupdf

_NUMBER = re.compile(r"(?<= )\d+(?:\.\d+)?(?=[ %])")


def miscited_draft(documents, seed, count=20):
    """Returns the draft, and for each sentence whether it was changed. Sentences come from PyMuPDF's bare text."""
    chance, pool = random.Random(seed), []
    for document in documents:
        # A sentence may not cross a block, or running heads would end up inside it.
        blocks = (
            block[4].replace("-\n", "") for page in pymupdf.open(document.source) for block in page.get_text("blocks")
        )
        text = " ".join(" @ ".join(blocks).split())
        body = text[: max(text.lower().rfind(" references "), len(text) // 2)]
        pool += [
            (document.citation_key, sentence)
            for sentence in re.split(r"(?<=[a-z]{3}\.) (?=[A-Z])", body)
            if _is_prose(sentence)
        ]
    chance.shuffle(pool)
    numeric = [cited for cited in pool if _NUMBER.search(cited[1])][:count]
    lines = []
    for index, (key, sentence) in enumerate(numeric + [cited for cited in pool if cited not in numeric][:count]):
        changed = index % 2 == 1
        written = (
            _with_number(sentence, chance, changed) if index < count else _with_quotation(sentence, chance, changed)
        )
        lines.append((f"{written} [@{key}].", changed))
    return "\n\n".join(line for line, _ in lines), [changed for _, changed in lines]


def _is_prose(sentence):
    words = sentence.split()
    is_plain = re.fullmatch(r"[A-Z][^.\[\]“”\"@]*(?:\d\.\d[^.\[\]“”\"@]*)*\.", sentence)
    return is_plain and 14 <= len(words) <= 40 and sum(word.islower() for word in words) > 0.7 * len(words)


def _with_number(sentence, chance, changed):
    found = chance.choice(list(_NUMBER.finditer(sentence)))
    other = found[0][:-1] + str((int(found[0][-1]) + chance.randint(1, 9)) % 10)
    return sentence[: found.start()] + (other if changed else found[0]) + sentence[found.end() : -1]


def _with_quotation(sentence, chance, changed):
    words = sentence.split()[2:11]
    if changed:
        words[chance.randrange(1, 8)] = chance.choice(["never", "largely", "smaller", "despite", "rarely"])
    return f"The authors write “{' '.join(words)}”"
