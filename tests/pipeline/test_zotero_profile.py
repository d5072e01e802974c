import json

import pytest

from jarvis_pipeline.fetch.bibliographies.zotero import read_zotero
from jarvis_pipeline.fetch.bibliographies.zotero_profile import find_database
from tests.support.zotero import Zotero

LINUX, MACOS = ".zotero/zotero", "Library/Application Support/Zotero"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def write_profile(folder, **preferences):
    folder.mkdir(parents=True)
    lines = (f'user_pref("extensions.zotero.{name}", {json.dumps(str(value))});' for name, value in preferences.items())
    (folder / "prefs.js").write_text("\n".join(lines))


def write_list(root, other, default, *, relative=True):
    (root / "profiles.ini").write_text(
        f"[General]\nStartWithLastProfile=1\n\n[Profile0]\nName=100% work\nIsRelative={relative:d}\nPath={default}\n"
        f"Default=1\n\n[Profile1]\nName=old\nIsRelative=1\nPath={other}\n"
    )


@pytest.mark.parametrize(("root", "inside"), [(LINUX, ""), (MACOS, "Profiles/")])
def test_the_default_profile_names_the_database(home, root, inside):
    for name in ("a.old", "z.work"):
        write_profile(home / root / f"{inside}{name}", dataDir=Zotero(home / name).folder)
    write_list(home / root, f"{inside}a.old", f"{inside}z.work")
    assert find_database(None) == home / "z.work" / "zotero.sqlite"


def test_the_default_profile_may_be_anywhere(home):
    write_profile(home / LINUX / "a.old", dataDir=Zotero(home / "old").folder)
    write_profile(home / "elsewhere", dataDir=Zotero(home / "work").folder)
    write_list(home / LINUX, "a.old", home / "elsewhere", relative=False)
    assert find_database(None) == home / "work" / "zotero.sqlite"


def test_a_default_profile_with_no_data_directory_does_not_borrow_another_profiles(home):
    write_profile(home / LINUX / "a.old", dataDir=Zotero(home / "old").folder)
    write_profile(home / LINUX / "z.work")
    write_list(home / LINUX, "a.old", "z.work")
    standard = Zotero(home / "Zotero")
    assert find_database(None) == standard.database


@pytest.mark.parametrize("listing", [None, "Path=before any section"])
def test_a_profile_is_found_without_a_readable_list(home, listing):
    write_profile(home / LINUX / "a.only", dataDir=Zotero(home / "data").folder)
    if listing:
        (home / LINUX / "profiles.ini").write_text(listing)
    assert find_database(None) == home / "data" / "zotero.sqlite"


@pytest.mark.parametrize("imported", ["a.old", "z.work"])
def test_linked_files_are_sought_where_the_databases_own_profile_keeps_them(home, imported):
    for name in ("a.old", "z.work"):
        zotero = Zotero(home / name)
        zotero.attachment(zotero.article("On Radium"), "attachments:paper.pdf")
        write_profile(home / LINUX / name, dataDir=zotero.folder, baseAttachmentPath=home / f"{name} files")
    write_list(home / LINUX, "a.old", "z.work")
    (reference,) = read_zotero(home / imported / "zotero.sqlite")
    assert reference.attachments == [str(home / f"{imported} files" / "paper.pdf")]
