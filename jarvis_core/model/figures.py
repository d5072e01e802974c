"""A paper's figures and tables."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Figure:
    kind: str
    """`figure` or `table`."""
    label: str
    """Such as `Figure 2` or `Table S1`."""
    caption: str
    """Without the label."""
    page: int
    box: list[float] | None = None
    """The left, top, right and bottom of the figure or table without its caption, in points from the top left."""
    rows: list[list[str]] = field(default_factory=list)
    """A table's cells, header rows first. They include the pages on which it is continued."""
    header_rows: int = 0
