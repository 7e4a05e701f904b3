"""Many positions at a time, as NumPy arrays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._keys import Side
from ._play import seed_of
from ._position import SIGNS, GameSetup, Position, empty_for, keys_of, signs_of
from ._progress import progress_bar
from ._solver import Distance, Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Labels:
    """What is proven about each of n positions. The last three arrays have a board for each.

    A result is +1 if X wins, -1 if O wins and 0 for a draw; multiply it by `turn` for the mover's
    view. What is not proven is NaN, and so are a draw's distance and an illegal move's labels.
    """

    turn: NDArray[np.int8]
    """+1 where X is to move, and -1 where O is."""
    result: NDArray[np.float32]
    plies: NDArray[np.float32]
    best: NDArray[np.int16]
    """The cell of a best move, or -1 where the game is over or the result unknown."""
    legal: NDArray[np.bool_]
    move_result: NDArray[np.float32]
    move_plies: NDArray[np.float32]
    """The distance of each move, which counts the move itself."""


def label(
    positions: ArrayLike | Iterable[Position | str],
    *,
    turn: Side | ArrayLike | None = None,
    all_moves: bool = True,
    distance: Distance = "exact",
    time_limit: float | None = None,
    solver: Solver | None = None,
    progress: bool | None = None,
    **setup: Unpack[GameSetup],
) -> Labels:
    """Solves many positions of one game, on every core, and a repeated one only once.

    They are an array of signed matrices, which may be flat, or a list of `Position`s or of texts.
    `turn` settles who moves where the stones leave it open: a side, or +1 or -1 for each position.
    `time_limit` holds for each position. `solver` gives the threads, the memory and a table.
    `progress` says whether to show a bar; by default long work does, in a terminal or a notebook.
    """
    keys = keys_of(setup, GameSetup)
    if isinstance(positions, str | Position):
        raise TypeError("label takes many positions: put this one in a list")
    items: Any = np.asarray(positions) if hasattr(positions, "__array__") else positions
    if not isinstance(items, np.ndarray) or (items.ndim == 1 and items.dtype.kind in "UO"):
        items = list(items)
        if any(isinstance(item, str | Position) for item in items):
            items, turn, keys = _stack(items, turn, keys)
    cells = signs_of(items)
    if cells.ndim < 2 and cells.size > 0:
        raise ValueError("label takes many positions, along the array's first axis")
    empty = empty_for(cells.shape[1:], keys) if cells.ndim > 1 else Position(**keys)
    shape = cells.shape[1:] or empty.game.shape

    asked = (bool(all_moves), distance, time_limit)
    inner, turns = (solver or Solver())._inner, _turns(turn, len(cells))
    with progress_bar("labelling", progress) as show:
        given = (cells.tobytes(), turns.tobytes())
        rows, indices = _native.label(inner, empty._inner, *given, asked, show)
    table = np.frombuffer(rows, np.float32).reshape(-1, 4 + 3 * math.prod(shape))
    index = np.frombuffer(indices, np.int64)
    planes = table[:, 4:].reshape(-1, 3, *shape)
    return Labels(
        turn=table[:, 0].astype(np.int8)[index],
        result=table[index, 1],
        plies=table[index, 2],
        best=np.nan_to_num(table[:, 3], nan=-1).astype(np.int16)[index],
        legal=(planes[:, 0] == 1)[index],
        move_result=planes[index, 1],
        move_plies=planes[index, 2],
    )


def _turns(turn: Side | ArrayLike | None, count: int) -> NDArray[np.int8]:
    """Each position's turn as a sign, or 0 to leave it to the stones."""
    if isinstance(turn, str):
        turn = SIGNS[Position(turn=turn).turn]  # type: ignore[arg-type]
    signs = signs_of(0 if turn is None else turn)
    if signs.shape not in ((), (count,)):
        raise ValueError(f"turn has the shape {signs.shape}, but there are {count} positions")
    return np.broadcast_to(signs, count)


def _stack(
    items: Sequence[Any], turn: Side | ArrayLike | None, keys: dict[str, Any]
) -> tuple[NDArray[np.int8], list[int], dict[str, Any]]:
    """The cells, the turns and the game of a list of positions."""
    positions: list[Position] = []
    for index, (item, sign) in enumerate(zip(items, _turns(turn, len(items)), strict=True)):
        try:
            stated: dict[str, Any] = {"turn": "x" if sign > 0 else "o"} if sign else {}
            positions.append(Position(item, **(keys | stated)))
            if positions[-1].game != positions[0].game:
                raise ValueError(f"it is of {positions[-1].game}, not of {positions[0].game}")
        except ValueError as error:
            raise ValueError(f"position {index}: {error}") from None
    cells = np.stack([position.to_numpy() for position in positions])
    return cells, [SIGNS[position.turn] for position in positions], positions[0].game._request()


def random_positions(
    count: int, stones: int | Iterable[int], *, seed: int = 0, **setup: Unpack[GameSetup]
) -> NDArray[np.int8]:
    """The signed matrices of `count` unfinished games in which X moved first. Some may be equal.

    Each has `stones` stones, or a number drawn evenly from them, as from `range(16, 30)`. Each move
    is drawn evenly from those that do not end the game.
    """
    empty = Position(**keys_of(setup, GameSetup))
    choices = _stone_counts(empty, count, stones)
    signs = _native.random_positions(empty._inner, count, choices, seed_of(seed))
    return np.frombuffer(signs, np.int8).reshape(count, *empty.game.shape)


def training_positions(
    count: int,
    stones: int | Iterable[int],
    *,
    mix: Mapping[Literal["win", "draw", "loss"], float] | None = None,
    seed: int = 0,
    solver: Solver | None = None,
    progress: bool | None = None,
    **setup: Unpack[GameSetup],
) -> NDArray[np.int8]:
    """The signed matrices of `count` positions from plausible play, distinct up to symmetry.

    `stones` is as in `random_positions`. `mix` gives the shares of the mover's proven results, as
    in `{"win": 1, "draw": 1, "loss": 1}`. A seed gives the same array on any number of threads. If
    there seem to be too few such positions, `ValueError` says how many were found.
    """
    empty = Position(**keys_of(setup, GameSetup))
    choices, shares = _stone_counts(empty, count, stones), None
    if mix is not None:
        if not isinstance(mix, Mapping) or mix.keys() - {"win", "draw", "loss"}:
            raise ValueError(f'mix has weights for "win", "draw" and "loss", not {mix!r}')
        shares = (mix.get("win", 0), mix.get("draw", 0), mix.get("loss", 0))
    with progress_bar("sampling", progress) as show:
        signs = _native.training_positions(
            (solver or Solver())._inner, empty._inner, count, choices, shares, seed_of(seed), show
        )
    return np.frombuffer(signs, np.int8).reshape(count, *empty.game.shape)


def _stone_counts(empty: Position, count: int, stones: int | Iterable[int]) -> list[int]:
    """The numbers of stones to draw from, once they and `count` are checked."""
    choices = list(stones) if isinstance(stones, Iterable) else [stones]
    cells = len(empty.cells)
    if count < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    if not all(0 <= choice < cells for choice in choices):
        raise ValueError(f"an unfinished game of {empty.game} has 0 to {cells - 1} stones")
    return choices
