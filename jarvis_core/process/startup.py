"""What a command does before its first heavy import, and after its last line of output."""

import gc
import io
import os
import sys
from typing import NoReturn


def tune_process() -> None:
    # Importing makes hundreds of thousands of objects that never die, and the collector sweeps them again and again.
    gc.set_threshold(500_000, 20, 20)
    # NumPy's BLAS starts a spinning thread per core, which we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would read the metadata of every installed package, in search of plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A title must not crash a command under cron's ASCII locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def exit_at_once() -> NoReturn:
    """End with success, and without freeing every module and model, which is a twentieth of a cold search."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
