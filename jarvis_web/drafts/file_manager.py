"""Showing a draft's file in the file manager."""

import subprocess
import sys
import threading
from pathlib import Path

from jarvis_core.errors import JarvisError


def reveal_command(path: Path, platform: str = sys.platform) -> list[str]:
    if platform == "darwin":
        return ["open", "-R", str(path)]
    return ["xdg-open", str(path.parent)]


def reveal(path: Path) -> None:
    command = reveal_command(path)
    try:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        )
    except FileNotFoundError:
        raise JarvisError(f"{command[0]} is not installed. The file is {path}.") from None
    threading.Thread(target=process.wait, daemon=True).start()
