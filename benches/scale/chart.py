"""Draws a run of the indexer as SVG: its CPU time and its memory, over the source read."""

import math
from collections.abc import Iterator

from benches.scale.indexing import Moment

PANEL_WIDTH, PANEL_HEIGHT = 330, 220
LEFT, RIGHT, TOP, BOTTOM = 48, 314, 30, 176
MOST_POINTS = 60
INK, GRID, CURVE = "#333", "#ddd", "#1f6feb"


def draw(moments: list[Moment]) -> str:
    shown = [*moments[: -1 : math.ceil(len(moments) / MOST_POINTS)], moments[-1]]
    curves = {
        "CPU time, s": [(it.gigabytes_read, it.cpu_seconds) for it in shown],
        "Peak memory, MiB": [(it.gigabytes_read, it.peak_mib) for it in shown],
    }
    width = PANEL_WIDTH * len(curves)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{PANEL_HEIGHT}"',
        f'  viewBox="0 0 {width} {PANEL_HEIGHT}" font-family="sans-serif" font-size="12">',
        "<title>CPU time and peak memory of one run of the indexer</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for place, (title, points) in enumerate(curves.items()):
        lines.append(f'<g transform="translate({place * PANEL_WIDTH})" fill="{INK}">')
        lines += [*panel(title, points), "</g>"]
    return "\n".join([*lines, "</svg>", ""])


def panel(title: str, points: list[tuple[float, float]]) -> Iterator[str]:
    x_ticks, y_ticks = ticks(max(x for x, _ in points)), ticks(max(y for _, y in points))

    def across(x: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * x / x_ticks[-1])

    def down(y: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * y / y_ticks[-1])

    yield f'<text x="{LEFT}" y="{TOP - 12}" font-weight="bold">{title}</text>'
    for y in y_ticks:
        yield f'<path d="M{LEFT} {down(y)}H{RIGHT}" stroke="{GRID}"/>'
        yield f'<text x="{LEFT - 6}" y="{down(y) + 4}" text-anchor="end">{y:,g}</text>'
    for x in x_ticks:
        yield f'<text x="{across(x)}" y="{BOTTOM + 16}" text-anchor="middle">{x:g}</text>'
    middle = (LEFT + RIGHT) // 2
    yield f'<text x="{middle}" y="{BOTTOM + 34}" text-anchor="middle">Source read, GB</text>'
    path = " ".join(f"{across(x)},{down(y)}" for x, y in points)
    yield f'<polyline points="{path}" fill="none" stroke="{CURVE}" stroke-width="2"/>'


def ticks(most: float) -> list[float]:
    """A few round numbers, from zero to `most` or just beyond."""
    power = 10.0 ** math.floor(math.log10(most / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if most / (power * factor) <= 7)
    return [step * count for count in range(math.ceil(most / step) + 1)]
