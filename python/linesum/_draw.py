"""A board as text, from a label and a name for each cell, and what notebooks show."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from . import _native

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


class Drawable:
    """What has a picture, which a notebook shows."""

    def _subject(self) -> dict[str, Any]:
        """The keys that the library draws."""
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        return _native.Picture.of(json.dumps(self._subject()), False).svg()
