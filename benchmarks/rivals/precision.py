"""Which number type a rival's embedder gets."""


def at_its_fastest(model):
    """The model's own bfloat16 is twice as fast as float32 on a CPU that has it, and far slower on one that has not."""
    import torch

    native = any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)
    return model if native else model.float()
