"""Draws what scripts.py has printed: `python benchmarks/chart.py TUNED.txt UNTUNED.txt > docs/scripts.svg`."""

import re
import sys
from math import log2
from pathlib import Path
from statistics import geometric_mean

TITLES = ("Never profiled", "Profiled")
WIDTH, ROW, EVEN_AT, DOUBLING = 800, 15, 420, 75
"""In pixels. The scale is logarithmic, so half as fast and twice as fast are equally long."""
STYLE = """text { font: 11px sans-serif; fill: #222 } .title { font-weight: bold } line { stroke: #ddd }
.ahead { fill: #2b6cb0 } .behind { fill: #c05621 }"""


def ratios_in(file):
    rows = re.findall(r"(?m)^([a-z-]+) +\S+s +\S+s +([\d.]+)$", Path(file).read_text())
    return sorted(((float(ratio), name) for name, ratio in rows), reverse=True)


def place(ratio):
    return round(EVEN_AT + DOUBLING * log2(ratio))


def panel(title, ratios, top):
    mean = geometric_mean(ratio for ratio, _ in ratios)
    yield f'<text class="title" x="10" y="{top}">{title}: {len(ratios)} scripts, geometric mean {mean:.2f}</text>'
    for ratio in (0.25, 0.5, 1, 2, 4, 8, 16):
        x, bottom = place(ratio), top + ROW * (len(ratios) + 1)
        yield f'<line x1="{x}" x2="{x}" y1="{top + 6}" y2="{bottom - 8}"/>'
        yield f'<text x="{x}" y="{bottom + 4}" text-anchor="middle">{ratio}&#215;</text>'
    for row, (ratio, name) in enumerate(ratios, 1):
        y, (left, right) = top + ROW * row + 3, sorted((EVEN_AT, place(ratio)))
        side = "ahead" if ratio >= 1 else "behind"
        yield f'<text x="10" y="{y}">{name}</text><text x="{right + 5}" y="{y}">{ratio:.2f}</text>'
        yield f'<rect class="{side}" x="{left}" y="{y - 9}" width="{right - left}" height="10"/>'


def main(tuned, untuned):
    parts, top = [], 20
    for title, ratios in zip(TITLES, map(ratios_in, (untuned, tuned)), strict=True):
        parts += panel(title, ratios, top)
        top += ROW * (len(ratios) + 3)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top - ROW}"><style>{STYLE}</style>')
    print('<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
