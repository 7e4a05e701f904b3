"""Making puzzles."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from . import _native
from ._answers import Puzzle
from ._play import seed_of
from ._position import GameSetup, Position, keys_of
from ._progress import progress_bar
from ._solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


def puzzles(
    plies: int | range | str,
    count: int = 10,
    *,
    seed: int = 0,
    forcing: bool = False,
    time_limit: float | None = None,
    rows_from: Literal["top", "bottom"] | None = None,
    solver: Solver | None = None,
    progress: bool | None = None,
    **setup: Unpack[GameSetup],
) -> Iterator[Puzzle]:
    """Yields positions that the mover wins in exactly `plies`, by one move only, as they are found.

    The lengths of a range, such as `range(5, 10)` or `"5..9"`, take turns. `forcing` asks for wins
    by one threat after another, as wide boards always get. A seed gives the same puzzles as on the
    command line. If there are fewer than `count`, a warning says why.
    """
    if count < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    if isinstance(plies, range):
        if not plies or plies.step not in (1, 2):
            raise ValueError(f"a range of plies must rise by 1 or 2, and not be empty: {plies}")
        plies = f"{plies[0]}..{plies[-1]}"
    empty = Position(rows_from=rows_from, **keys_of(setup, GameSetup))
    plan = {
        "plies": str(plies),
        "count": count,
        "seed": seed_of(seed),
        "forcing": bool(forcing),
        "time_limit": time_limit,
    }
    # It is made here, so that a bad request fails at the call.
    stream = _native.Puzzles((solver or Solver())._inner, empty._inner, plan)

    def each() -> Iterator[Puzzle]:
        with progress_bar("puzzles", progress) as show:
            while (text := stream.next(show)) is not None:
                yield Puzzle._load(text)
        if shortfall := stream.shortfall():
            warnings.warn(shortfall, stacklevel=2)

    return each()
