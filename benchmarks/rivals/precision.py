"""Which number type a rival's embedder gets."""

from typing import Any


def at_its_fastest(model: Any) -> Any:
    """The model in its own bfloat16 on a CPU that has that type, and otherwise in float32.

    The first is twice as fast where the CPU has it, and far slower where it has not.
    """
    import torch

    native = any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)
    return model if native else model.float()
