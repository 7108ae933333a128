"""Draws timed results as an SVG file: each beside its floor and its target."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 870, 370, 40, 60, 22
OURS, FLOOR, TARGET, GRID = "#0b63b6", "#707070", "#c2410c", "#e2e2e2"


def element(tag, text="", **attributes):
    pairs = (f'{key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{tag} {' '.join(pairs)}>{text}</{tag}>\n"


def label(text, x, y, anchor="start"):
    return element("text", escape(text), x=x, y=y + 4, text_anchor=anchor)


def line(x1, y1, x2, y2, colour, width=1):
    return element("path", d=f"M{x1} {y1}L{x2} {y2}", stroke=colour, stroke_width=width)


def measured_mark(x, y):
    return element("circle", cx=x, cy=y, r=4, fill=OURS)


def floor_mark(x, y):
    return element("circle", cx=x, cy=y, r=6, fill="none", stroke=FLOOR)


def target_mark(x, y):
    return line(x, y - 7, x, y + 7, TARGET, width=2)


LEGEND = [
    (measured_mark, "Measured"),
    (floor_mark, "Peer or floor"),
    (target_mark, "Slowest that meets the target"),
]


def draw(results):
    """The results are in milliseconds, and their targets are ratios."""
    rows = [(r.measured, r.floor, r.floor * r.target.ratio) for r in results]
    lowest = math.floor(math.log10(min(map(min, rows))))
    highest = math.ceil(math.log10(max(map(max, rows))))
    bottom = TOP + ROW * len(rows)

    def position(milliseconds):
        share = (math.log10(milliseconds) - lowest) / (highest - lowest)
        return round(LEFT + share * (WIDTH - LEFT - RIGHT), 1)

    body = element("rect", width="100%", height="100%", fill="white")
    for number, (mark, meaning) in enumerate(LEGEND):
        x = LEFT + 120 * number
        body += mark(x, 20) + label(meaning, x + 12, 20)
    for power in range(lowest, highest + 1):
        x = position(10**power)
        body += line(x, TOP - ROW, x, bottom - ROW / 2, GRID)
        body += label(f"{10**power:,g} ms", x, bottom + 2, "middle")
    for number, (result, times) in enumerate(zip(results, rows, strict=True)):
        y, places = TOP + ROW * number, [*map(position, times)]
        body += label(result.work, LEFT - 12, y, "end")
        body += line(min(places), y, max(places), y, GRID, width=3)
        for (mark, _), x in zip(LEGEND, places, strict=True):
            body += mark(x, y)
    return element(
        "svg",
        f"\n{body}",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {bottom + ROW}",
        font_family="sans-serif",
        font_size=12,
    )
