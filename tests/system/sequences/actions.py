"""What the person does, to the real files and library and to the model alike."""

import copy
import shutil
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from jarvis_core.home.paths import Home
from jarvis_core.model.sources import Source
from jarvis_pipeline.store.choices import changing_choices
from tests.support.pdfs import write_pdf
from tests.support.shelf import Shelf
from tests.system.sequences.model import CUTS, Choices, File, Text, body, title, words

# Few places, so that a new file often takes an old one's.
places = st.builds(Path, st.sampled_from([".", "work", "private"]), st.sampled_from(["a", "b", "c"]))
marks = st.sampled_from([None, "frontmatter", "tag"])
picks = st.integers(0, 11)
"""Chooses among the texts or files that an action can apply to. With none, the action does nothing."""


def chosen(options, pick):
    options = list(options)
    return [options[pick % len(options)]] if options else []


@cache
def pdf_of(number):
    with tempfile.TemporaryDirectory() as folder:
        return write_pdf(Path(folder, "paper.pdf"), [body(number)], title=title(number)).read_bytes()


class Actions(RuleBasedStateMachine):
    def __init__(self, session):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.shelf = Shelf(self.root, session)
        self.texts, self.moves, self.backup = [], 0, None
        self.used = {}
        """The first text that was at each place."""
        self.bibliography_is_whole, self.is_synced = True, False
        # A moved folder is known by the files that did not change, of which a real one has many.
        for number in range(5):
            self.shelf.note(f"kept/{number}.md", " ".join(words(f"kept {number}", 5)))
        self.follow_folder()

    def teardown(self):
        shutil.rmtree(self.root)

    @rule(place=places, mark=marks)
    def write_note(self, place, mark):
        self.create(Text(len(self.texts), mark=mark), place.with_suffix(".md"))

    @rule(place=places, listed=st.booleans(), marked=st.booleans())
    def write_paper(self, place, listed, marked):
        text, place = Text(len(self.texts), pdf=pdf_of(len(self.texts))), place.with_suffix(".pdf")
        if listed:
            text.listed_at, text.mark = place, "keyword" if marked else None
        self.create(text, place)
        self.export()

    @rule(pick=picks, form=st.sampled_from(["frontmatter", "tag"]))
    def mark(self, pick, form):
        for text in chosen((text for text in self.markable() if not text.mark), pick):
            text.mark = "keyword" if text.pdf else form
            text.taken_off.discard("mark")
            self.export() if text.pdf else self.save(text, text.files[0])

    @rule(pick=picks)
    def take_mark_off(self, pick):
        for text in chosen((text for text in self.markable() if text.mark), pick):
            text.mark = None
            text.taken_off.add("mark")
            self.export() if text.pdf else self.save(text, text.files[0])

    @rule(pick=picks)
    def edit(self, pick):
        for text in chosen((text for text in self.texts if text.is_single_and_whole and not text.pdf), pick):
            text.edits += 1
            self.save(text, text.files[0])

    @rule(pick=picks, place=places)
    def move(self, pick, place):
        for text, file in chosen(self.files(), pick):
            target = place.with_suffix(file.place.suffix)
            if target != file.place:
                self.make_room(target, text)
                (self.shelf.folder / file.place).rename(self.shelf.folder / target)
                file.place, file.moved_while_cut = target, bool(file.cut)
                # An entry is private while it lists a file in a private folder.
                text.mishaps += bool(text.listed_at and "private" in text.listed_at.parts)

    @rule(pick=picks, place=places)
    def copy(self, pick, place):
        for text in chosen((text for text in self.texts if text.is_single_and_whole), pick):
            target = place.with_suffix(text.files[0].place.suffix)
            if target != text.files[0].place:
                text.mishaps += 1
                self.put(text, target)

    @rule(pick=picks, cut=st.sampled_from(CUTS))
    def truncate(self, pick, cut):
        for text, file in chosen(self.files(), pick):
            self.suffer(text)
            # A copy that keeps part of a text and not its mark is like any note that quotes a private one.
            file.cut = cut if len(text.files) == 1 else CUTS[pick % 2]
            self.save(text, file)

    @rule(pick=picks)
    def repair(self, pick):
        for text, file in chosen(((text, file) for text, file in self.files() if file.cut), pick):
            file.cut, file.moved_while_cut = None, False
            self.save(text, file)

    @rule(pick=picks)
    def replace(self, pick):
        for text, file in chosen(self.files(), pick):
            self.write_paper(file.place, False, False) if text.pdf else self.write_note(file.place, None)

    @rule(pick=picks)
    def delete(self, pick):
        for _, file in chosen(self.files(), pick):
            self.make_room(file.place, None)

    @rule(pick=picks, place=places)
    def take_out_of_the_bin(self, pick, place):
        for text in chosen((text for text in self.texts if not text.files), pick):
            self.put(text, place.with_suffix(".pdf" if text.pdf else ".md"))

    @rule()
    def rename_private_folder(self):
        if (self.shelf.folder / "private").is_dir():
            name = f"archive-{self.next_move()}"
            (self.shelf.folder / "private").rename(self.shelf.folder / name)
            for text, file in self.files():
                if file.in_private_folder:
                    file.place, file.moved_while_cut = Path(name, file.place.name), bool(file.cut)
                    text.mishaps += 1
            self.is_synced = False

    @rule(lost=st.sampled_from([5, 25, 40, 10_000]))
    def truncate_bibliography(self, lost):
        self.bibliography.write_bytes(self.bibliography.read_bytes()[:-lost])
        self.bibliography_is_whole = self.is_synced = False
        for text in self.texts:
            text.mishaps += bool(text.listed_at)

    @rule()
    def export(self):
        entries = [text.entry(self.shelf.folder) for text in self.texts if text.listed_at]
        self.bibliography.write_text("\n".join(entries))
        self.bibliography_is_whole, self.is_synced = True, False

    @rule(forget=st.booleans())
    def move_whole_folder(self, forget):
        old = self.shelf.folder
        self.shelf.folder = old.rename(self.root / f"shelf-{self.next_move()}")
        for text, file in self.files():
            file.synced_place, file.moved_while_cut = None, bool(file.cut)
            text.mishaps += bool(text.remembered)
        self.follow_folder()
        if forget:
            self.sync()
            with changing_choices(self.shelf.home) as choices:
                choices.sources = [one for one in choices.sources if not Path(one.path).is_relative_to(old)]
        self.sync()

    @rule()
    def back_up(self):
        self.sync()
        folder = self.root / f"backup-{self.next_move()}"
        shutil.copytree(self.shelf.home.user, folder / "user")
        shutil.copy(self.shelf.home.config, folder)
        self.backup = (folder, self.shelf.folder, copy.deepcopy(self.texts))

    @rule(latest=st.booleans())
    def restore_at_another_path(self, latest):
        """What was chosen or marked since the backup is not in it."""
        if latest or not self.backup or self.backup[1] != self.shelf.folder:
            self.back_up()
        folder, _, earlier = self.backup
        self.shelf.home = Home(shutil.copytree(folder, self.root / f"home-{self.next_move()}")).create()
        for text in self.texts:
            then = earlier[text.number] if text.number < len(earlier) else Text(text.number)
            is_traceable = (then.mishaps, then.edits) == (text.mishaps, text.edits)
            text.choices = replace(then.choices) if is_traceable else Choices()
            text.remembered &= then.remembered if is_traceable else set()
            text.conversations, text.was_there = list(then.conversations), then.was_there
            text.mishaps += then != text
            for file in text.files:
                file.synced_place = next((old.place for old in then.files if old.place == file.place), None)
        self.sync()

    @rule()
    def delete_derived(self):
        shutil.rmtree(self.shelf.home.derived)
        self.shelf.home.create()
        self.sync()

    @rule()
    def sync(self):
        self.shelf.quick()
        for text in self.texts:
            has_private_folder = (self.shelf.folder / "private").is_dir()
            text.synced(has_private_folder=has_private_folder, entry_is_readable=self.bibliography_is_whole)
        self.is_synced = True

    @property
    def bibliography(self):
        return self.shelf.folder / "library.bib"

    def follow_folder(self):
        self.export()
        with changing_choices(self.shelf.home) as choices:
            choices.remember(Source("folder", str(self.shelf.folder)))
            choices.remember(Source("bibtex", str(self.bibliography)))

    def files(self):
        return [(text, file) for text in self.texts for file in text.files]

    def markable(self):
        whole = (text for text in self.texts if text.is_single_and_whole)
        return [text for text in whole if not text.pdf or text.listed_at == text.files[0].place]

    def next_move(self):
        self.moves += 1
        return self.moves

    def create(self, text, place):
        self.texts.append(text)
        self.put(text, place)

    def put(self, text, place):
        self.make_room(place, text)
        text.files.append(File(place))
        self.save(text, text.files[-1])

    def save(self, text, file):
        (self.shelf.folder / file.place).write_bytes(text.content(file.cut))
        self.is_synced = False

    def make_room(self, place, newcomer):
        """Delete what is at this place, with its entry. A newcomer may take on the privacy of what was there."""
        path = self.shelf.folder / place
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        for text, file in self.files():
            if file.place == place:
                self.suffer(text)
                text.files.remove(file)
                text.choices = Choices()
                if text.listed_at and not text.files:
                    text.listed_at = text.mark = None
                    self.export()
        if newcomer and self.used.setdefault(place, newcomer) is not newcomer:
            newcomer.mishaps += 1
            self.used[place].mishaps += 1
        self.is_synced = False

    def suffer(self, text):
        text.mishaps += 1
        if len(text.files) > 1:
            text.choices = Choices()
