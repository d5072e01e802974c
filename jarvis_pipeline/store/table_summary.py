"""What an asset's table holds now."""

import re
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class TableSummary:
    record: type
    """The dataclass whose fields are the columns."""
    rows: int
    version: str
    """The data version, which changes when the rows do and only then."""

    def columns(self) -> dict[str, str]:
        """The type of each column, as it is written in the dataclass."""
        return {column.name: _type_name(column.type) for column in fields(self.record)}


def _type_name(hint: object) -> str:
    return hint.__name__ if isinstance(hint, type) else re.sub(r"(?:\w+\.)+", "", str(hint))
