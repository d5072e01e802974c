"""Draws docs/performance.svg from the tables of docs/performance.md: `python -m benchmarks.chart`."""

from dataclasses import dataclass
from math import log10

from benchmarks.common import PAGE

_BARS_LEFT = 340
_DECADE_WIDTH = 170
_ROW_HEIGHT = 30


@dataclass(frozen=True)
class Comparison:
    """One bar: Jarvis against a rival. Both times come from one row of a table, so both are of the same work."""

    label: str
    row: str
    rival: str


COMPARISONS = (
    Comparison("Complete sync, against the plain recipe", "Complete", "Plain recipe"),
    Comparison("Complete sync, against paper-qa", "Complete", "paper-qa"),
    Comparison("Cold search, against paper-qa", "Cold, as a new process", "paper-qa"),
    Comparison("Warm search, against paper-qa", "Warm, p50", "paper-qa"),
)


def table_row(page: str, name: str) -> dict[str, str]:
    """The cells of the Markdown table row that begins with `name`, by the headings of their columns."""
    for block in page.split("\n\n"):
        rows = [line.split("|")[1:-1] for line in block.splitlines() if line.startswith("|")]
        for row in rows:
            if row[0].strip() == name:
                return {heading.strip(): cell.strip() for heading, cell in zip(rows[0], row, strict=True)}
    raise LookupError(f"{PAGE} has no row `{name}`.")


def speedup(page: str, comparison: Comparison) -> float:
    row = table_row(page, comparison.row)
    return _number(row[comparison.rival]) / _number(row["Jarvis"])


def chart(page: str) -> str:
    """An SVG of how many times as fast as each rival Jarvis is, as bars on a logarithmic scale."""
    height = _ROW_HEIGHT * len(COMPARISONS) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" style="font:13px sans-serif">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="10" y="{height - 14}" fill="#555">Times as fast at the same work (log scale)</text>',
    ]
    for decade in range(3):
        x = _BARS_LEFT + _DECADE_WIDTH * decade
        parts.append(f'<path d="M{x} 10V{height - 32}" stroke="#ccc"/>')
        parts.append(f'<text x="{x}" y="{height - 14}" text-anchor="middle" fill="#555">{10**decade}×</text>')
    for position, comparison in enumerate(COMPARISONS):
        parts += _bar(comparison.label, speedup(page, comparison), y=16 + _ROW_HEIGHT * position)
    return "\n".join([*parts, "</svg>\n"])


def write_chart() -> None:
    PAGE.with_suffix(".svg").write_text(chart(PAGE.read_text()))


def _bar(label: str, ratio: float, y: int) -> list[str]:
    end = _BARS_LEFT + _DECADE_WIDTH * log10(ratio)
    left, right = sorted((_BARS_LEFT, end))
    colour = "#1f5f8b" if ratio >= 1 else "#a3271e"
    return [
        f'<text x="10" y="{y + 14}">{label}</text>',
        f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="19" fill="{colour}"/>',
        f'<text x="{right + 6:.0f}" y="{y + 14}">{ratio:.1f}×</text>',
    ]


def _number(cell: str) -> float:
    return float(cell.split()[0].replace(",", ""))


if __name__ == "__main__":
    write_chart()
