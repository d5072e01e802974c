"""A program that upgrades copies of a library, and kills each upgrade one file operation later than the last.

It takes a home, and a folder for the copies. It runs apart from the tests because a process with threads cannot fork.
"""

import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

from jarvis_core.home.paths import Home

_CHANGES = ("os.chmod", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.utime")


def is_change(event, arguments):
    """Whether an audit event is about to change a file."""
    return event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))


def die_before_change(number):
    changes = count(1)

    def watch(event, arguments):
        if is_change(event, arguments) and next(changes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def main(original, copies):
    # A kill, unlike a power cut, loses nothing that was written, so there is no need to wait for the disk.
    os.fsync = lambda descriptor: None
    for number in count(1):
        copy = shutil.copytree(original, copies / str(number))
        child = os.fork()
        if not child:
            die_before_change(number)
            Home.locate(copy)
            os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if code != -signal.SIGKILL:
            sys.exit(code)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
