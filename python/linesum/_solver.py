"""Solving one position."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._answers import Solution
from ._position import PositionLike, Setup, read
from ._table import Memory, Path, Table, resources

if TYPE_CHECKING:
    from typing_extensions import Unpack

Distance = Literal["auto", "exact", "off"]


class Solver:
    """Solves positions. It keeps what it learns, so reuse one for positions of the same game.

    `threads` and `memory`, in bytes or as in `"256M"`, default as on the command line. It answers
    from `table` where it can, and from the built-in book and proofs unless `books` is false.
    Threads may share it, and a pickled one keeps its settings.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        memory: Memory = None,
        table: Table | Path | None = None,
        books: bool = True,
    ) -> None:
        if table is not None and not isinstance(table, Table):
            table = Table(table, memory=memory)
        self._settings = {"threads": threads, "memory": memory, "table": table, "books": books}
        saved = table._inner if table else None
        self._inner = _native.Solver(*resources(threads, memory), saved, books)

    def solve(
        self,
        position: PositionLike = None,
        *,
        all_moves: bool = False,
        distance: Distance = "auto",
        time_limit: float | None = None,
        **setup: Unpack[Setup],
    ) -> Solution:
        """As `linesum.solve`."""
        asked = (bool(all_moves), distance, time_limit)
        return Solution._load(self._inner.solve(read(position, setup).end, asked))

    def prove(
        self,
        position: PositionLike = None,
        *,
        path: Path,
        force: bool = False,
        all_moves: bool = False,
        distance: Distance = "auto",
        time_limit: float | None = None,
        **setup: Unpack[Setup],
    ) -> Solution:
        """Solves a position, and saves the strategy that proves its result for `Table` to open.

        If the answer is `stopped`, no file was written. Only `force` replaces a file that is not
        an earlier proof.
        """
        asked = (bool(all_moves), distance, time_limit)
        inner = read(position, setup).end
        return Solution._load(self._inner.prove(inner, asked, path, bool(force)))

    def __getstate__(self) -> dict[str, Any]:
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        Solver.__init__(self, **settings)

    def __repr__(self) -> str:
        return f"Solver({', '.join(f'{key}={value!r}' for key, value in self._settings.items())})"


def solve(
    position: PositionLike = None,
    *,
    all_moves: bool = False,
    distance: Distance = "auto",
    time_limit: float | None = None,
    **setup: Unpack[Setup],
) -> Solution:
    """Proves a position's result, its distance and a best move.

    The position and the other keywords are those of `Position`. `all_moves` finds the value of
    every move. `distance` says how hard to look for the length of a win. After `time_limit` seconds
    the answer is what is proven so far, and its result may be `"unknown"`.
    """
    return Solver().solve(
        position, all_moves=all_moves, distance=distance, time_limit=time_limit, **setup
    )
