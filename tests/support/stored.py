"""The libraries that releases have stored, one for each format of `user/`."""

import tarfile
from pathlib import Path

from jarvis_core.home.files import UNFINISHED

_ARCHIVES = {
    int(path.name.removeprefix("format-").removesuffix(".tar.xz")): path
    for path in (Path(__file__).parents[1] / "gates").glob("format-*.tar.xz")
}
FORMATS = sorted(_ARCHIVES)


def unpack(number, folder):
    """Makes `home` and `shelf` in the folder. Neither is at the path where the library was made."""
    with tarfile.open(_ARCHIVES[number]) as archive:
        archive.extractall(folder, filter="data")


def files_in(folder):
    found = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if not name.startswith("backups/")}


def records_in(folder):
    """The files without those that only tell how far an upgrade has come."""
    bookkeeping = ("format", "migration.json")
    return {name: data for name, data in files_in(folder).items() if name not in bookkeeping and UNFINISHED not in name}
