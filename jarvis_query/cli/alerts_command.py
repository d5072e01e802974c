"""`alerts`."""


def alerts() -> None:
    """List what has happened to your papers."""
    raise NotImplementedError
