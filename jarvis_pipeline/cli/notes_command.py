"""`notes`."""


def notes() -> None:
    """Write literature notes."""
    raise NotImplementedError
