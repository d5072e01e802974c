"""Choosing where bulk embedding runs."""

import os
import platform
import sys
from functools import cache

# Importing torch takes as long as embedding this many chunks on a CPU.
WORTH_A_GPU = 200


@cache
def best_device() -> str:
    """`cuda`, `mps` or `cpu`. torch is imported only on a machine that may have a GPU."""
    has_nvidia_driver = any(map(os.path.exists, ("/proc/driver/nvidia/version", "/dev/nvidiactl", "/dev/dxg")))
    is_apple_silicon = (sys.platform, platform.machine()) == ("darwin", "arm64")
    if not (has_nvidia_driver or is_apple_silicon):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
