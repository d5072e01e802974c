"""How many times as fast as the rival, as bars on a logarithmic scale."""

from math import log10

_LEFT, _PER_DECADE, _ROW = 340, 170, 30


def chart(speedups):
    height = _ROW * len(speedups) + 50
    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    for decade in range(3):
        x = _LEFT + _PER_DECADE * decade
        parts.append(f'<path d="M{x} 10V{height - 32}" stroke="#ccc"/>')
        parts.append(f'<text x="{x}" y="{height - 14}" text-anchor="middle" fill="#555">{10**decade}×</text>')
    for row, (label, ratio) in enumerate(speedups.items()):
        y, width = 16 + _ROW * row, _PER_DECADE * log10(ratio)
        colour = "#1f5f8b" if ratio >= 1 else "#a3271e"
        parts.append(f'<text x="10" y="{y + 14}">{label}</text>')
        parts.append(
            f'<rect x="{_LEFT + min(width, 0):.0f}" y="{y}" width="{abs(width):.0f}" height="19" fill="{colour}"/>'
        )
        parts.append(f'<text x="{_LEFT + max(width, 0) + 6:.0f}" y="{y + 14}">{ratio:.1f}×</text>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" style="font:13px sans-serif">'
    return "\n".join([opening, *parts, "</svg>\n"])
