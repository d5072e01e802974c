"""The libraries that releases have stored, one for each format of `user/`."""

import tarfile
from pathlib import Path

_ARCHIVES = {
    int(path.name.removeprefix("format-").removesuffix(".tar.xz")): path
    for path in (Path(__file__).parents[1] / "gates").glob("format-*.tar.xz")
}
FORMATS = sorted(_ARCHIVES)


def unpack(number, folder):
    """Makes `home` and `shelf` in the folder. Neither is at the path where the library was made."""
    with tarfile.open(_ARCHIVES[number]) as archive:
        archive.extractall(folder, filter="data")
