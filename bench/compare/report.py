"""The table and the chart."""

import math
from html import escape
from statistics import geometric_mean

from measure import Pair

Results = dict[str, list[Pair]]

LEFT, WIDTH, ROW = 230, 560, 28
LOWEST, HIGHEST = 0.25, 128


def table(results: Results) -> str:
    lines = ["| Work | Files | Mean | Worst | Best |", "| --- | --- | --- | --- | --- |"]
    for work, pairs in results.items():
        ranked = sorted(pairs, key=lambda pair: pair.ratio)
        mean = geometric_mean(pair.ratio for pair in pairs)
        worst, best = (f"{pair.ratio:.1f}x `{pair.name}`" for pair in (ranked[0], ranked[-1]))
        lines.append(f"| {work} | {len(pairs)} | {mean:.1f}x | {worst} | {best} |")
    return "\n".join(lines)


def place(ratio: float) -> str:
    return f"{LEFT + WIDTH * math.log(min(max(ratio, LOWEST), HIGHEST) / LOWEST, HIGHEST / LOWEST):.0f}"


def chart(results: Results) -> str:
    """An SVG with a dot for each file and a bar at each mean, on a logarithmic axis."""
    bottom = ROW * len(results) + 10
    parts = [f'<rect width="{LEFT + WIDTH + 30}" height="{bottom + 46}" fill="white"/>']
    for tick in (LOWEST * 2**power for power in range(round(math.log2(HIGHEST / LOWEST)) + 1)):
        parts.append(f'<path d="M{place(tick)} 8V{bottom}" stroke="{"#444" if tick == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{place(tick)}" y="{bottom + 16}" text-anchor="middle">{tick:g}x</text>')
    for row, (work, pairs) in enumerate(results.items()):
        y, mean = ROW * row + 24, geometric_mean(pair.ratio for pair in pairs)
        parts.append(f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{escape(work)}</text>')
        parts += [f'<circle cx="{place(pair.ratio)}" cy="{y}" r="4" fill="#2570c8" opacity="0.45"/>' for pair in pairs]
        parts.append(f'<path d="M{place(mean)} {y - 10}v20" stroke="#d4500f" stroke-width="3"/>')
    caption = "Times as fast as the peer: a dot for each file, a bar at the geometric mean"
    parts.append(f'<text x="{LEFT + WIDTH // 2}" y="{bottom + 36}" text-anchor="middle">{caption}</text>')
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 46}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
