"""Make more training references by printing the labelled parts of real ones in today's common citation styles."""

import random
import re
from dataclasses import dataclass

from benchmarks.reference_strings import LabelledPart, Reference, first_text
from jarvis_pipeline.references.parsing.names import Name, split_names


@dataclass(frozen=True)
class NameStyle:
    pattern: str
    """A format string over `family`, `given`, and the initials: `bare` (JA), `tight` (J.A.) and `spaced` (J. A.)."""
    separator: str
    last_separators: tuple[str, ...]


VANCOUVER = NameStyle("{family} {bare}", ", ", (", ", ", ", ", ", " and "))
DOTTED = NameStyle("{family} {tight}", ", ", (", ", " and ", " & "))
APA = NameStyle("{family}, {spaced}", ", ", (", & ", " & ", ", and "))
HARVARD = NameStyle("{family}, {tight}", ", ", (", ", " and ", ", and "))
ACS = NameStyle("{family}, {tight}", "; ", ("; ",))
INITIALS_FIRST = NameStyle("{spaced} {family}", ", ", (", and ", " and ", ", "))
FULL = NameStyle("{given} {family}", ", ", (", and ", " and "))
FULL_INVERTED = NameStyle("{family}, {given}", ", ", (", and ", " and "))

# In a template, `{container}` is a book or proceedings, and `{book}` the title of a book that is cited whole.
TEMPLATES = {
    VANCOUVER: (
        "{author}. {title}. {venue}. {date};{volume}({issue}):{page}.",
        "{author}. {title}. {venue}. {date} Mar;{volume}:{page}.",
        "{author}. {title}. {venue} {date}; {volume}: {page}.",
        "{author} ({date}) {title}. {venue} {volume}:{page}",
        "{author}. {date} {title}. {venue} {volume}, {page}.",
        "{author}. {date}. {title}. {venue} {volume}:{page}.",
        "{author}: {title}. {venue} {date}, {volume}({issue}):{page}.",
        "{author}. {title}. In: {editor}, editors. {container}. {publisher}; {date}. p. {page}.",
        "{author} ({date}) {title}. In: {editor} (eds) {container}. {publisher}, pp {page}",
        "{author}. {book}. {publisher}; {date}.",
        "{author} ({date}) {book}, {edition}. {publisher}",
        "{organisation}. {book}. {publisher}; {date}.",
        "{organisation}. {book}. {date}. Available from: {link}",
        "{author}. {title}. {server}. {date}.",
        "{organisation}. {title}. {venue}. {date};{volume}:{page}.",
        "{organisation}: {title}. {venue} {date}, {volume}:{page}.",
    ),
    DOTTED: (
        "{author}. {title}. {venue}. {date};{volume}:{page}.",
        "{author} ({date}). {title}. {venue}, {volume}, {page}.",
        "{author}, {title}, {venue}, {date}, {volume}, {page}.",
    ),
    APA: (
        "{author} ({date}). {title}. {venue}, {volume}({issue}), {page}.",
        "{author} ({date}). {title}. {venue}, {volume}, Article {issue}.",
        "{author} ({date}). {title}. {venue} {volume}, {page}.",
        "{author}. {title}. {venue} {volume}, {page} ({date}).",
        "{author}. {title}. {venue} {volume}, {page}, doi: {doi} ({date}).",
        "{author}. {title}. Preprint at {link} ({date}).",
        "{author}. {book} ({publisher}, {date}).",
        "{author}. {title}. In {container}, pp. {page}, {date}.",
        "{author} ({date}). {title}. In {editor} (Eds.), {container} (pp. {page}). {publisher}.",
        "{author} ({date}). {book} ({edition}). {publisher}.",
        "{organisation}. ({date}). {book}. {link}",
    ),
    HARVARD: (
        "{author}, {date}. {title}. {venue} {volume} ({issue}), {page}.",
        "{author} ({date}) {title}. {venue}, {volume}({issue}): {page}.",
        "{author} ({date}) ‘{title}’, {venue}, {volume}({issue}), pp. {page}.",
        "{author}: {title}, {venue}, {volume}, {page}, {link}, {date}.",
        "{author}: {title}. In: {container}, pp. {page}. {publisher} ({date})",
        "{author}, {date}. {book}. {publisher}.",
        "{organisation}, {date}. {book}. {publisher}.",
    ),
    ACS: (
        "{author}. {title}. {venue} {date}, {volume}, {page}.",
        "{author}. {title}. {venue} {date}, {volume} ({issue}), {page}.",
        "{author}. {venue} {date}, {volume}, {page}.",
        "{author}. {title}. In {container}; {editor}, Eds.; {publisher}, {date}; pp. {page}.",
        "{author}. {book}, {edition}; {publisher}, {date}.",
        "{organisation}. {book}. Available online: {link} (accessed on {accessed}).",
        "{book}. Available online: {link} (accessed on {accessed}).",
    ),
    INITIALS_FIRST: (
        "{author}, “{title},” {venue}, vol. {volume}, no. {issue}, pp. {page}, {date}.",
        "{author}, “{title},” in {container}, {date}, pp. {page}.",
        "{author}, {title}, {venue} {volume} ({date}) {page}.",
        "{author}, {title}. {venue} {volume}, {page} ({date}).",
        "{author}, {venue}, {date}, {volume}, {page}.",
        "{author}, {venue} {volume}({issue}), {page} ({date})",
        "{author}, {book}, {publisher}, {date}.",
        "{author}, {book} ({publisher}, {date})",
        "{organisation}, {book} ({publisher}, {date})",
        "{author}. {title}. {server}, {date}.",
    ),
    FULL: (
        "{author}. {date}. {title}. In {container}, pages {page}, {publisher}.",
        "{author}. {date}. {title}. {venue}, {volume}({issue}):{page}.",
        "{author}. {date}. {title}. {server}.",
        "{author}. {title}. In {container}, {date}.",
        "{author}. {title}. {server}, {date}.",
        "{author}. {title}, {date}. URL {link}.",
    ),
    FULL_INVERTED: (
        "{author}. {date}. “{title}.” {venue} {volume} ({issue}): {page}.",
        "{author}. “{title}.” {venue} {volume}, no. {issue} ({date}): {page}.",
        "{author}. {date}. {book}. {publisher}.",
    ),
}
ENDINGS = ("doi: {doi}", "(doi:{doi})", "{link}", "{link} PMID: {number}", "[CrossRef] [PubMed]", "PMID: {number}")
SERVERS = ("arXiv preprint arXiv:{id}", "CoRR, abs/{id}", "arXiv:{id}", "bioRxiv", "medRxiv")
TITLE_PATTERNS = (
    "{title}, {Name}",
    "{title} in {Name}, {Name}",
    "{title}, {Name} {word}",
    "{title}, {word} {word}, and {word} {word}",
    "{Word}, {word} and {lower}",
    "{Word}, {word}, and {lower}",
    "{Word} ({Name} {word}): {lower}",
    "{title} ({Name} {word} L.)",
    "{title} of {Name} {word} L. {word}",
    "{title}. {Word} {word} of {word} {word}",
    "{title}? {Word} {word} of {word}",
    "{title}, {year}–{year}",
    "{title}: the {year} {word}",
    "{Word}: {title}",
    "{title} ({Word} {digit}.{digit})",
    "{ACRONYM} {digit}.{digit}: {lower}",
    "{title}, {word} {ACRONYM}, {ACRONYM}{digit} and {ACRONYM}",
    "{title}: {word} in {word}, {word} {word}, and {word}",
    "{ACRONYM} and {ACRONYM}: {lower}",
)
ORGANISATION_PATTERNS = (
    "The {Word} {Word} Consortium",
    "{Name} Collaboration",
    "{ACRONYM} Study Group",
    "{ACRONYM}",
    "Ministry of {Word} and {Word}",
    "National {Word} Agency ({ACRONYM})",
    "World {Word} Organization",
    "{Word} {Word} Team",
)
LABEL_OF_SLOT = {"book": "title", "container": "venue", "organisation": "author"}
NOTE_SLOTS = ("doi", "link", "number", "edition", "server", "accessed")
LIST_LENGTHS = (1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 6, 8, 14)
SLOT = re.compile(r"\{(\w+)\}")
ORGANISATION = re.compile(r"Organi[sz]|Commi|Council|Associa|Society|Agency|Ministry|Institut|Cent|Group|^[A-Z]{3,}$")


class Restyler:
    """Draws parts from the given references and prints them in a style drawn at random."""

    def __init__(self, references: list[Reference], seed: int) -> None:
        self.random = random.Random(seed)
        articles = [parts for parts in references if first_text(parts, "title") and first_text(parts, "volume")]
        others = [parts for parts in references if not first_text(parts, "volume")]
        books = [parts for parts in others if not first_text(parts, "venue")]
        self.pools = {label: texts(articles, label) for label in ("title", "venue", "volume", "issue", "page")}
        self.pools["container"] = texts(others, "venue")
        self.pools["book"] = texts(books, "title")
        self.pools["publisher"] = texts(others, "publisher")
        self.pools["organisation"] = [
            text for text in self.pools["publisher"] + texts(others, "author") if ORGANISATION.search(text)
        ]
        names = [name for text in texts(references, "author") for name in split_names(text)]
        self.people = [name for name in names if name.given and name.family.count(" ") < 3]
        self.given_names = [name.given for name in self.people if name.given.split()[0].isalpha()]
        self.words = re.findall(r"\b[a-z]{5,}\b", " ".join(self.pools["title"]))

    def reference(self) -> Reference:
        styles = [(style, template) for style, templates in TEMPLATES.items() for template in templates]
        # Most entries of a real list are journal articles.
        weights = [3 if "{venue}" in template and "{author}" in template else 1 for _, template in styles]
        [(style, template)] = self.random.choices(styles, weights)
        if self.random.random() < 0.3:
            template += " " + self.random.choice(ENDINGS)
        reference: Reference = []
        for position, piece in enumerate(SLOT.split(template)):
            if position % 2:
                label = "note" if piece in NOTE_SLOTS else LABEL_OF_SLOT.get(piece, piece)
                reference.append(LabelledPart(label, self.fill(piece, style)))
            elif reference and reference[-1].text.endswith((".", "?")):
                reference.append(LabelledPart(None, piece.removeprefix(".")))
            else:
                reference.append(LabelledPart(None, piece))
        return reference

    def fill(self, slot: str, style: NameStyle) -> str:
        choice, number = self.random.choice, self.random.randrange
        if slot in ("author", "editor"):
            return self.name_list(style, choice(LIST_LENGTHS) if slot == "author" else number(1, 4))
        if slot == "title":
            return self.title()
        if slot == "organisation" and self.random.random() < 0.6:
            return self.invented(choice(ORGANISATION_PATTERNS))
        if slot == "venue":
            return self.venue()
        if slot == "publisher":
            return choice((": ", ", ")).join(self.random.sample(self.pools[slot], number(1, 3)))
        if slot == "page" and self.random.random() < 0.15:
            return choice(("e", "")) + str(number(1000, 1_000_000))
        if slot in self.pools:
            return choice(self.pools[slot])
        return {
            "date": f"{number(1960, 2030)}{choice('ab') if self.random.random() < 0.05 else ''}",
            "doi": "10.1000/1",
            "link": "https://example.org",
            "number": str(number(10**7, 10**8)),
            "edition": choice(("2nd ed.", "3rd edn", "4th ed.", "5th edition")),
            "server": choice(SERVERS).format(id=f"{number(10, 27)}0{number(1, 10)}.{number(10**4, 10**5)}"),
            "accessed": f"{number(1, 29)} {choice(('March', 'May', 'June', 'October'))} {number(2005, 2030)}",
        }[slot]

    def name_list(self, style: NameStyle, count: int) -> str:
        names = [self.printed_name(person, style) for person in self.random.sample(self.people, count)]
        if self.random.random() < 0.15:
            return style.separator.join(names) + self.random.choice((" ", style.separator)) + "et al."
        if count == 1:
            return names[0]
        last_separator = self.random.choice((*style.last_separators, ", ... ") if count > 8 else style.last_separators)
        return style.separator.join(names[:-1]) + last_separator + names[-1]

    def printed_name(self, person: Name, style: NameStyle) -> str:
        letters = [letter for letter in person.given if letter.isupper()]
        dotted = [f"{letter}." for letter in letters]
        family = person.family
        if self.random.random() < 0.05:
            family += self.random.choice(" -") + self.random.choice(self.people).family
        given = self.random.choice(self.given_names)
        return style.pattern.format(
            family=family, given=given, bare="".join(letters), tight="".join(dotted), spaced=" ".join(dotted)
        )

    def title(self) -> str:
        title = self.random.choice(self.pools["title"])
        if self.random.random() < 0.35:
            title = self.invented(self.random.choice(TITLE_PATTERNS), title)
        if self.random.random() < 0.12:
            title = re.sub(r"\b[a-z]{4,}", lambda word: word[0].title(), title)
        return title

    def invented(self, pattern: str, title: str = "") -> str:
        return SLOT.sub(lambda slot: self.invented_piece(slot[1], title), pattern)

    def invented_piece(self, slot: str, title: str) -> str:
        word = self.random.choice(self.words)
        return {
            "title": title,
            "lower": title[:1].lower() + title[1:],
            "word": word,
            "Word": word.title(),
            "ACRONYM": word[:4].upper(),
            "Name": self.random.choice(self.people).family,
            "digit": str(self.random.randrange(10)),
            "year": str(self.random.randrange(1980, 2030)),
        }[slot]

    def venue(self) -> str:
        """A journal's name, at times with stops after the words that look abbreviated."""
        venue = self.random.choice(self.pools["venue"])
        if self.random.random() < 0.3 and "." not in venue and " of " not in venue and " " in venue:
            return re.sub(r"\b[A-Z][a-z]{0,6}\b", r"\g<0>.", venue)
        return venue


def texts(references: list[Reference], label: str) -> list[str]:
    """The parts with this label, without those that are too garbled or too foreign to be printed in another style."""
    found = [part.text.strip(" ,.") for reference in references for part in reference if part.label == label]
    return [text for text in found if text and not re.search(r" [.,:]|[^\W\d]{22}|[\u0400-\u1fff\u2e80-\uffff]", text)]
