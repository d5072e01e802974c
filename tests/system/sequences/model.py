"""What a person expects of each text, worked out from their actions alone. It imports nothing of Jarvis."""

import random
from dataclasses import dataclass, field
from pathlib import Path

CUTS = ("nothing left", "a few bytes", "half", "the end lost")


@dataclass
class Choices:
    year: int | None = None
    removed: bool = False
    rated: bool = False
    citation_key: str | None = None


@dataclass
class File:
    place: Path
    """Relative to the person's folder."""
    cut: str | None = None
    synced_place: Path | None = None
    synced_cut: str | None = None
    moved_while_cut: bool = False
    """Until it is repaired, nothing may tell which document it is."""

    @property
    def in_private_folder(self):
        return "private" in self.place.parts


@dataclass
class Text:
    """A note or a paper, with a word of its own in its title and body."""

    number: int
    pdf: bytes | None = field(default=None, repr=False)
    mark: str | None = None
    """For a note `frontmatter` or `tag`, and for a paper `keyword`, which is in its entry."""
    listed_at: Path | None = None
    """Where its entry in the bibliography says that it is."""
    was_listed: bool = False
    """Whether the last sync found it there."""
    edits: int = 0
    files: list[File] = field(default_factory=list)
    was_there: bool = False
    """Whether the last sync found any file of it."""
    remembered: set[str] = field(default_factory=set)
    """The kinds of mark that a sync has seen, and the person has not taken off."""
    taken_off: set[str] = field(default_factory=set)
    """The kinds of mark that the person has taken off since the last sync."""
    choices: Choices = field(default_factory=Choices)
    mishaps: int = 0
    """After a mishap, Jarvis may keep a text private without a mark."""
    conversations: list[str] = field(default_factory=list)

    @property
    def canary(self):
        return canary(self.number)

    @property
    def whole_files(self):
        return [file for file in self.files if not file.cut]

    @property
    def is_single_and_whole(self):
        return len(self.files) == 1 and not self.files[0].cut

    @property
    def is_secret(self):
        """A mark counts at once, unless a copy without it is still there, or it is on an entry that is new."""
        is_marked = self.mark and (self.was_listed or not self.pdf)
        marked = [file for file in self.whole_files if is_marked or file.in_private_folder]
        return bool(self.remembered) or 0 < len(marked) == len(self.files)

    def content(self, cut=None):
        whole = self.pdf or self._note().encode()
        return whole[: dict(zip(CUTS, (0, 9, len(whole) // 2, len(whole) - 12), strict=True)).get(cut)]

    def entry(self, folder):
        keywords = ",\n  keywords = {private}" if self.mark else ""
        fields = f"title = {{{title(self.number)}}},\n  file = {{{folder / self.listed_at}}}{keywords}"
        return f"@article{{key{self.number},\n  {fields}\n}}\n"

    def synced(self, *, has_private_folder, entry_is_readable):
        has_arrived = any(file.place != file.synced_place and not file.in_private_folder for file in self.files)
        if has_arrived and has_private_folder and self.was_there:
            self.taken_off.add("folder")
        self.remembered -= self.taken_off
        self.taken_off, self.was_there = set(), bool(self.files)
        if any(file.in_private_folder for file in self.whole_files):
            self.remembered.add("folder")
        self.was_listed = entry_is_readable and any(file.place == self.listed_at for file in self.whole_files)
        if self.mark and (self.was_listed if self.pdf else self.whole_files):
            self.remembered.add("mark")
        for file in self.files:
            # With neither its place nor its content left, nothing tells which document a file is.
            if file.place != file.synced_place and file.cut != file.synced_cut:
                self.choices = Choices()
            file.synced_place, file.synced_cut = file.place, file.cut

    def _note(self):
        frontmatter = "---\nprivate: true\n---\n" if self.mark == "frontmatter" else ""
        added = [" ".join(words(f"{self.number} {edit}", 6)) for edit in range(self.edits)]
        tag = ["#private"] if self.mark == "tag" else []
        return frontmatter + "\n\n".join([f"# {title(self.number)}", body(self.number), *added, *tag]) + "\n"


def canary(number):
    return f"zq{chr(97 + number // 26)}{chr(97 + number % 26)}xx"


def title(number):
    return " ".join([*words(f"title {number}", 3), canary(number)]).title()


def body(number):
    return " ".join(["Otters", canary(number), *words(str(number), 80), canary(number), "end of it all."])


def words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(3)) for _ in range(count)]
