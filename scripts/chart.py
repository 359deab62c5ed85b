#!/usr/bin/env python3
"""Draws docs/speed.svg from the table under "## Speed" in the README."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
HEADING = ["Task", "Hardware", "Peer", "Times faster"]

# In pixels. LETTER is a generous mean width.
WIDTH, MARGIN, TOP, ROW, BAR, LETTER = 860, 20, 66, 27, 17, 6.6

STYLE = """\
text{font:13px Helvetica,Arial,sans-serif;fill:#1f2328}.title{font-size:16px}
.title,.ratio{font-weight:bold}.middle{text-anchor:middle}.faint{fill:#59636e}.page{fill:#fff}
.gpu{fill:#0072b2}.cpu{fill:#e69f00}.range{opacity:.55}.grid{stroke:#e4e7eb}.par{stroke:#1f2328}
@media(prefers-color-scheme:dark){
text{fill:#e6edf3}.faint{fill:#9198a1}.page{fill:#0d1117}
.gpu{fill:#56b4e9}.grid{stroke:#262c36}.par{stroke:#e6edf3}}
"""


class Row(NamedTuple):
    task: str
    hardware: str
    peer: str
    ratio: str  # as written: "2.2", or "1.5 to 3.0"
    least: float
    most: float


def read_row(cells: list[str]) -> Row:
    ratio = re.fullmatch(r"(\d+(?:\.\d+)?)(?: to (\d+(?:\.\d+)?))?", cells[-1])
    if len(cells) != len(HEADING) or not ratio:
        raise ValueError(f"a row needs four cells, the last like 2.2 or 1.5 to 3.0: {cells}")
    task, hardware, peer, written = cells
    return Row(task, hardware, peer, written, float(ratio[1]), float(ratio[2] or ratio[1]))


def read_table(readme: str) -> list[Row]:
    section = readme.partition("\n## Speed\n")[2].partition("\n## ")[0]
    plain = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", section).replace("`", "")
    lines = [line.strip().strip("|") for line in plain.splitlines() if line.startswith("|")]
    table = [[cell.strip() for cell in line.split("|")] for line in lines]
    if len(table) < 3 or table[0] != HEADING:
        raise ValueError(f'"## Speed" needs a table with the columns {", ".join(HEADING)}')
    return [read_row(cells) for cells in table[2:]]


def label(x: float, y: float, classes: str, text: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{classes}">{escape(text)}</text>'


def bar(x: float, y: float, classes: str, width: float) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{BAR}" class="{classes}"/>'


def setting(row: Row) -> str:
    return f"{row.peer}, {row.hardware}"


def elements(rows: list[Row]) -> Iterator[str]:
    """The bars start at zero, so their lengths are in proportion."""
    settings = MARGIN + LETTER * max(len(row.task) for row in rows) + 8
    zero = settings + LETTER * max(len(setting(row)) for row in rows) + 20
    if zero > 0.7 * WIDTH:
        raise ValueError("the words leave no room for the bars; shorten the longest")
    unit = min((WIDTH - MARGIN - zero - 8 * len(row.ratio) - 14) / max(1, row.most) for row in rows)
    bottom = TOP + ROW * len(rows)

    def rule(ratio: int, classes: str) -> str:
        return f'<path d="M{zero + ratio * unit:.1f} {TOP - 4}V{bottom}" class="{classes}"/>'

    yield label(MARGIN, 34, "title", "Times faster than the peer")
    for x, kind in (zero, "gpu"), (zero + 76, "cpu"):
        yield bar(x, 20, kind, BAR) + label(x + BAR + 6, 33, "", kind.upper())
    step = math.ceil(40 / unit)
    for ratio in range(0, int((WIDTH - 2 * MARGIN - zero) / unit) + 1, step):
        yield rule(ratio, "grid") + label(
            zero + ratio * unit, bottom + 17, "faint middle", f"{ratio}"
        )
    for k, row in enumerate(rows):
        y, kind = TOP + ROW * k + 3, "gpu" if re.search(r"H[12]00|GPU", row.hardware) else "cpu"
        yield label(MARGIN, y + 13, "", row.task) + label(settings, y + 13, "faint", setting(row))
        yield bar(zero, y, kind, row.least * unit)
        if row.most > row.least:
            yield bar(zero + row.least * unit, y, f"{kind} range", (row.most - row.least) * unit)
        yield label(zero + max(1, row.most) * unit + 6, y + 13, "ratio", f"{row.ratio}\u00d7")
    yield rule(1, "par") + label(zero + unit, TOP - 10, "middle", "the peer, 1\u00d7")


def draw(rows: list[Row]) -> str:
    height = TOP + ROW * len(rows) + 36
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img">',
        "<title>How many times faster axeb is than its peers</title>",
        f"<style>\n{STYLE}</style>",
        '<rect class="page" width="100%" height="100%" rx="6"/>',
        *elements(rows),
        "</svg>\n",
    ]
    return "\n".join(lines)


def main() -> None:
    try:
        picture = draw(read_table((ROOT / "README.md").read_text(encoding="utf-8")))
    except ValueError as error:
        sys.exit(f"README.md: {error}")
    (ROOT / "docs/speed.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
