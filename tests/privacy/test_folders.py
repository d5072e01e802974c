"""Private folders: what the setting covers, and what it takes to leave one."""

import shutil

import pytest

from jarvis_core.privacy.folders import in_private_folder
from tests.support.privacy import GRANT, RECIPE, follow, move, review, set_private, visibilities


@pytest.mark.parametrize(
    ("entry", "path"),
    [
        ("HR/*", "HR/Grant.md"),
        ("HR/*", "Work/hr/2024/Grant.md"),
        ("HR/**", "HR/2024/Grant.md"),
        ("HR/", "HR/Grant.md"),
        ("work/hr", "Work/HR/Grant.md"),
        ("*-confidential", "Board-Confidential/Grant.md"),
    ],
)
def test_an_entry_covers_its_folder_and_no_other(shelf, cloud, local, entry, path):
    shelf.set("private_vault_dirs", entry)
    shelf.note(path, GRANT)
    shelf.note("Work/HRV/Lentils.md", RECIPE)
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()
    assert "lentils" in cloud.everything()


def test_a_windows_path_is_split_at_its_backslashes():
    assert in_private_folder(r"C:\me\private\a.md", ("private",))
    assert not in_private_folder(r"C:\me\privateer\a.md", ("private",))


def test_doctor_names_an_entry_that_matches_no_file(shelf):
    shelf.note("HR/Grant.md", GRANT)
    shelf.set("private_vault_dirs", "private,HR/*,Persnal")
    said = shelf.pipeline("doctor").out
    assert "`Persnal`" in said
    assert "`HR/*`" not in said
    assert "`private`" not in said


def test_a_sync_names_an_entry_that_matches_no_file(shelf):
    shelf.note("Personal/Grant.md", GRANT)
    shelf.set("private_vault_dirs", "Persnal")
    assert "`Persnal` in `chat.private_vault_dirs` matches no file" in shelf.pipeline("sync", "--quick").err


def test_a_folder_moved_to_a_private_one_and_linked_back_is_withheld_at_once(shelf, cloud, local, tmp_path):
    folder = shelf.note("Work/Grant.md", GRANT).parent
    shelf.quick()
    assert "zqbody" in cloud.everything()
    folder.symlink_to(move(folder, tmp_path / "private" / "Work"))
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()


def test_a_link_in_a_private_folder_makes_its_target_private(shelf):
    note = shelf.note("Grant.md", GRANT)
    shelf.quick()
    (shelf.folder / "private").mkdir()
    (shelf.folder / "private" / "Link.md").symlink_to(note)
    shelf.quick()
    assert set(visibilities(shelf).values()) == {"private"}


def test_a_link_replaced_by_a_copy_of_its_private_target_stays_private(shelf, tmp_path):
    target = move(shelf.note("Grant.md", GRANT), tmp_path / "private" / "Grant.md")
    link = shelf.folder / "Grant.md"
    link.symlink_to(target)
    shelf.quick()
    link.unlink()
    shutil.copy(target, link)
    shelf.quick()
    assert shelf.document().visibility == "private"


@pytest.mark.parametrize("kind", ["note", "paper"])
def test_a_file_moved_out_of_a_private_folder_turns_public(shelf, cloud, kind):
    path = shelf.note("private/Grant.md", GRANT) if kind == "note" else review(shelf, "private/review.pdf")
    shelf.quick()
    assert "zqbody" not in cloud.everything()
    move(path, shelf.folder / path.name)
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_folder_taken_out_of_the_setting_turns_public(shelf, cloud):
    shelf.set("private_vault_dirs", "private,HR")
    shelf.note("HR/Grant.md", GRANT)
    shelf.quick()
    assert "zqbody" not in cloud.everything()
    shelf.set("private_vault_dirs", "private")
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_renamed_private_folder_stays_private_until_its_note_is_released(shelf, cloud):
    folder = shelf.note("private/Grant.md", GRANT).parent
    shelf.quick()
    folder.rename(shelf.folder / "personal")
    shelf.quick()
    assert "zqbody" not in cloud.everything()
    assert "--no-private" in shelf.document().warning
    set_private(shelf, shelf.document(), False)
    assert "zqbody" in cloud.everything()


def test_a_new_folder_with_the_old_name_releases_nothing(shelf):
    folder = shelf.note("private/Grant.md", GRANT).parent
    shelf.quick()
    folder.rename(shelf.folder / "personal")
    shelf.quick()
    shelf.note("private/Lentils.md", RECIPE)
    shelf.quick()
    assert visibilities(shelf)["personal/Grant.md"] == "private"


def test_a_lost_config_file_releases_nothing(shelf, cloud, local):
    shelf.set("private_vault_dirs", "HR")
    shelf.note("HR/Grant.md", GRANT)
    shelf.quick()
    (shelf.home.root / "config.toml").unlink()
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()
    assert "stays private" in shelf.document().warning


def test_a_private_file_that_turns_up_long_after_it_was_deleted_is_still_private(shelf):
    shelf.note("Lentils.md", RECIPE)
    note = shelf.note("private/Grant.md", GRANT)
    shelf.quick()
    note.unlink()
    shelf.quick()
    shelf.note("Recovered/file0001.md", GRANT)
    shelf.quick()
    assert visibilities(shelf)["Recovered/file0001.md"] == "private"


def test_a_renamed_private_folder_stays_private_when_a_new_one_takes_its_name(shelf):
    shelf.note("private/Grant.md", GRANT)
    shelf.quick()
    (shelf.folder / "private").rename(shelf.folder / "personal")
    shelf.note("private/Lentils.md", RECIPE)
    shelf.quick()
    assert visibilities(shelf)["personal/Grant.md"] == "private"


def test_a_copy_on_another_drive_stays_private_while_the_first_is_absent(shelf, tmp_path):
    drive = tmp_path / "drive"
    move(shelf.note("Grant.md", GRANT), drive / "private" / "Grant.md")
    follow(shelf, "folder", drive)
    drive.rename(tmp_path / "unplugged")
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    assert visibilities(shelf)["Grant.md"] == "private"
