"""What a command does before its first heavy import. Together these take a fifth off a cold search."""

import gc
import os


def tune_process() -> None:
    # Importing makes hundreds of thousands of objects that never die, and the collector sweeps them again and again.
    gc.set_threshold(500_000, 20, 20)
    # NumPy's BLAS starts a spinning thread per core, which we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
