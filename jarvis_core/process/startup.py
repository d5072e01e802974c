"""What a command does before its first heavy import."""

import gc
import io
import os
import sys


def tune_process() -> None:
    # Importing makes hundreds of thousands of objects that never die, and the collector sweeps them again and again.
    gc.set_threshold(500_000, 20, 20)
    # NumPy's BLAS starts a spinning thread per core, which we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A title must not crash a command under cron's ASCII locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
