"""A board as text or as HTML, from a label and a name for each cell."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

_COLOURS = {"X": "#1a7fc1", "O": "#c2459b", "W": "#2e9e4f", "L": "#d9463e", "!": "#d9463e"}
FOULS = {"overline": "!6", "double_four": "!44", "double_three": "!33"}


def _layers(
    labels: Sequence[str], names: Sequence[str], sides: Sequence[int]
) -> Iterator[list[list[str]]]:
    """Each layer as rows, under its column letters. Its corner has the end of its cells' names."""
    width, area = sides[0], sides[0] * sides[1]
    for first in range(0, len(labels), area):
        letters = [re.sub("[^a-z]", "", name) for name in names[:width]]
        rows = [["".join(names[first].partition(":")[1:]), *letters]]
        for cell in range(first, first + area, width):
            number = re.sub("^[a-z]+|:.*", "", names[cell])
            rows.append([number, *labels[cell : cell + width]])
        yield rows


def as_text(labels: Sequence[str], names: Sequence[str], sides: Sequence[int]) -> str:
    layers = list(_layers(labels, names, sides))
    margin = max(len(row[0]) for rows in layers for row in rows)
    width = 2 + max(len(text) for rows in layers for row in rows for text in row[1:])

    def line(row: list[str]) -> str:
        return row[0].rjust(margin) + "".join(text.rjust(width) for text in row[1:])

    return "\n\n".join("\n".join(map(line, rows)) for rows in layers)


def as_html(labels: Sequence[str], names: Sequence[str], sides: Sequence[int], title: str) -> str:
    def head(text: str) -> str:
        return f'<th style="text-align:center;font-weight:normal;opacity:.6">{text}</th>'

    def cell(text: str) -> str:
        style = "width:2.4em;height:2.4em;padding:0;text-align:center;border:1px solid #8888"
        colour = _COLOURS.get(text[0], "inherit")
        shown = html.escape(text.strip("."))
        return f'<td style="{style};font-weight:bold;color:{colour}">{shown}</td>'

    def table(rows: list[list[str]]) -> str:
        lines = ["".join(map(head, rows[0]))]
        lines += [head(row[0]) + "".join(map(cell, row[1:])) for row in rows[1:]]
        body = "".join(f'<tr style="background:none">{line}</tr>' for line in lines)
        style = "display:inline-table;border-collapse:collapse;margin:0 1em 1em 0"
        return f'<table style="{style}">{body}</table>'

    tables = "".join(map(table, _layers(labels, names, sides)))
    return f'<div><p style="white-space:pre-line">{html.escape(title)}</p>{tables}</div>'
