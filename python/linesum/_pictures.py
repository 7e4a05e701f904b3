"""Pictures as SVG."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from . import _native
from ._answers import Puzzle
from ._draw import Drawable
from ._position import Position

if TYPE_CHECKING:
    from ._table import Path


class Picture:
    """An SVG picture, which `picture` makes. A notebook shows it, and `str` gives its text."""

    def __init__(self, inner: _native.Picture) -> None:
        self._inner = inner

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the file. Only `force` replaces one that is not an earlier picture."""
        self._inner.save(path, bool(force))

    def __str__(self) -> str:
        return self._inner.svg()

    _repr_svg_ = __str__


def picture(
    subject: Drawable | Iterable[Puzzle],
    *,
    sums: bool = False,
    draw: Literal["values", "pairing", "strategy"] = "values",
) -> Picture:
    """Draws a position, a record, a solution, a review, an audit, statistics or a puzzle.

    Several puzzles make a sheet to print, with the answers apart. `sums` adds a board's line sums.
    `draw` asks for a proof about a position instead: a pairing, or a whole strategy.
    """
    if draw not in ("values", "pairing", "strategy"):
        raise ValueError(f'draw is "values", "pairing" or "strategy", not {draw!r}')
    if draw != "values":
        if not isinstance(subject, Position):
            raise TypeError(f"a {draw} is drawn for a Position, not {type(subject).__name__}")
        proof = _native.Picture.pairing if draw == "pairing" else _native.Picture.strategy
        return Picture(proof(subject._inner))
    if isinstance(subject, Drawable):
        return Picture(_native.Picture.of(json.dumps(subject._subject()), bool(sums)))
    puzzles = list(subject) if isinstance(subject, Iterable) else [subject]
    if not all(isinstance(puzzle, Puzzle) for puzzle in puzzles):
        raise TypeError(
            f"there is no picture of {subject!r}: give a Position, an answer or puzzles"
        )
    return Picture(_native.Picture.of(json.dumps([each.to_dict() for each in puzzles]), False))
