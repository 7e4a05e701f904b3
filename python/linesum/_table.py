"""Saved tables and proofs, and statistics: work on every position of a game."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._answers import Stats, TableInfo
from ._keys import Value
from ._position import Game, Position, PositionLike, Setup, read

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path: TypeAlias = "str | os.PathLike[str]"
Memory: TypeAlias = "int | str | None"
"""A number of bytes, or a size such as `"256M"`."""


def resources(threads: int | None, memory: Memory) -> tuple[int, int | None]:
    """The arguments `threads` and `memory`, checked, as the library takes them."""
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be 1 or more, or None for every core, not {threads}")
    return threads or 0, None if memory is None else _native.size(str(memory))


def _is_export(path: Path) -> bool:
    """Whether a file is empty, or starts with an export's header, row or claim."""
    with open(path, "rb") as file:
        line = file.readline(1 << 20)
    is_row = line.startswith(b"{") and (b'"keeping_moves":' in line or b'"type":"claim"' in line)
    return not line or is_row or line.endswith(b",keeping_moves,best_moves\n")


def stats(
    game: Game | str | None = None,
    *,
    board: str | None = None,
    k: int | None = None,
    rules: str | list[str] | None = None,
    max_ply: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    memory: Memory = None,
    time_limit: float | None = None,
) -> Stats:
    """Counts a game's positions and games, or those of up to `max_ply` stones.

    What the memory or the time does not allow is sampled, into `estimates`. `seed` fixes the
    sample, and `time_limit` (10 s if not given) sets its size.
    """
    if max_ply is not None and max_ply < 0:
        raise ValueError(f"max_ply must be 0 or more, not {max_ply}")
    empty = Position(game=game, board=board, k=k, rules=rules)._inner
    allowed = (*resources(threads, memory), time_limit)
    return Stats._load(_native.stats(empty, max_ply, seed % 2**64, allowed))


class Table:
    """A saved table of every position of a game, or a saved proof. Give it to a `Solver`."""

    def __init__(self, path: Path, *, memory: Memory = None) -> None:
        self._inner = _native.Table.open(path, (*resources(None, memory), None))
        self._path, self._memory = os.path.abspath(path), memory

    @classmethod
    def open(cls, path: Path, *, memory: Memory = None) -> Table:
        """Opens a saved file, and refuses one that needs more than `memory`."""
        return cls(path, memory=memory)

    @classmethod
    def build(
        cls,
        game: Game | str,
        path: Path,
        *,
        force: bool = False,
        threads: int | None = None,
        memory: Memory = None,
        time_limit: float | None = None,
    ) -> Table:
        """Solves every position of a game, saves the table and opens it.

        Only `force` replaces a file that is not an earlier table.
        """
        allowed = (*resources(threads, memory), time_limit)
        _native.Table.build(Position(game=game)._inner, path, bool(force), allowed)
        return cls(path, memory=memory)

    @property
    def game(self) -> Game:
        """The game that the file is for."""
        return Game(**json.loads(self._inner.game()))

    def info(self) -> TableInfo:
        """Describes the file, after checking its checksums."""
        return TableInfo._load(self._inner.info())

    def lookup(self, position: PositionLike = None, **setup: Unpack[Setup]) -> Value | None:
        """What the file shows about a position of its game, if anything."""
        if not isinstance(position, Position):
            setup.setdefault("game", self.game)
        value = self._inner.lookup(read(position, setup).end)
        return None if value is None else Value._load(value)

    def verify(self, *, threads: int | None = None, time_limit: float | None = None) -> None:
        """Checks every entry or step against the rules, and raises `ValueError` for a false one."""
        self._inner.verify((*resources(threads, self._memory), time_limit))

    def export(
        self,
        path: Path,
        *,
        force: bool = False,
        format: Literal["csv", "jsonl"] = "csv",
        up_to_symmetry: bool = False,
    ) -> int:
        """Writes a row for each position, and returns how many. A proof is always JSON Lines.

        Only `force` replaces a file that is not an earlier export.
        """
        if os.path.exists(path) and os.path.samefile(path, self._path):
            raise FileExistsError(f"{self._path} is the table itself; choose another file")
        if os.path.isfile(path) and not force and not _is_export(path):
            raise FileExistsError(
                f"{os.fspath(path)} is not an earlier export; choose another file, or force=True"
            )
        allowed = (*resources(None, self._memory), None)
        return self._inner.export(path, format, up_to_symmetry, allowed)

    def __getstate__(self) -> tuple[str, Memory]:
        return self._path, self._memory

    def __setstate__(self, state: tuple[str, Memory]) -> None:
        Table.__init__(self, state[0], memory=state[1])

    def __repr__(self) -> str:
        return f"Table({self._path!r})"
