"""Draws ratios as horizontal bars, in SVG."""

from __future__ import annotations

from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP, BAR = 720, 130, 50, 62, 13
COLOURS = ("#2a6fb0", "#e08a2e", "#4c9a5f", "#8a5fb0")


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, series: int) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 2}" fill="{COLOURS[series % len(COLOURS)]}"/>'


def draw(title: str, series: dict[str, dict[str, float]]) -> str:
    """Each series gives a ratio for each label. A dashed line marks 1."""
    first = next(iter(series.values()))
    if not first:
        raise SystemExit("There is nothing to draw: the filter left out the chart's workload.")
    labels = sorted(first, key=first.__getitem__)
    scale = (WIDTH - LEFT - RIGHT) / max(ratio for ratios in series.values() for ratio in ratios.values())
    pitch = BAR * len(series) + 10
    height = TOP + pitch * len(labels) + 4
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(12, 22, title, 'font-size="14" font-weight="bold"'),
        f'<path d="M{LEFT + scale:.1f} {TOP - 6}V{height - 6}" stroke="#999" stroke-dasharray="3"/>',
    ]
    for at, name in enumerate(series):
        parts += [bar(LEFT + 130 * at, 36, BAR, at), text(LEFT + 130 * at + 18, 46, name)]
    for row, label in enumerate(labels):
        top = TOP + row * pitch
        parts.append(text(LEFT - 8, top + pitch / 2 - 2, label, 'text-anchor="end"'))
        for at, ratios in enumerate(series.values()):
            width = ratios[label] * scale
            parts.append(bar(LEFT, top + at * BAR, width, at))
            parts.append(text(LEFT + width + 4, top + at * BAR + 10, f"{ratios[label]:.2f}"))
    return "\n".join([*parts, "</svg>", ""])
