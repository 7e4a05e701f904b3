"""A game in progress, an opponent for it, its review, and the audit of a player."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _draw, _native
from ._answers import Audit, Hint, Reply, Review
from ._keys import Move, Side
from ._position import MoveLike, Position, PositionLike, Setup, StartSetup, read
from ._solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack

Level = Literal["easy", "medium", "hard", "perfect"]


class Record(_draw.Drawable):
    """A starting position and the moves played from it. It takes the arguments of `Position`."""

    def __init__(self, position: PositionLike = None, **setup: Unpack[Setup]) -> None:
        start, moves, _ = read(position, setup)
        self._positions = [Position._of(start)]
        self._cells: list[int] = []
        for cell in moves:
            self.play(cell)

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return self._positions[0]

    @property
    def position(self) -> Position:
        """The position after the last move."""
        return self._positions[-1]

    @property
    def moves(self) -> list[Move]:
        """The moves, in the order played."""
        return [Move._load(self.start._inner.named(cell)) for cell in self._cells]

    def play(self, move: MoveLike) -> None:
        """Plays a move. An illegal move changes nothing."""
        cell = self.position._cell(move)
        self._positions.append(self.position.after(cell))
        self._cells.append(cell)

    def undo(self) -> Move | None:
        """Takes back the last move, if there is one, and returns it."""
        if not self._cells:
            return None
        self._positions.pop()
        return Move._load(self.start._inner.named(self._cells.pop()))

    def _subject(self) -> dict[str, Any]:
        return self.start._request() | {"continuation": [{"cell": cell} for cell in self._cells]}

    def __repr__(self) -> str:
        return f"Record({self.start!r}, after={' '.join(map(str, self.moves))!r})"


def _game(game: Record | PositionLike, setup: Setup) -> tuple[_native.Position, list[int]]:
    """A game's start and its moves."""
    if not isinstance(game, Record):
        return read(game, setup)[:2]
    return game.start._inner, game._cells + read(game.position, setup).moves


@dataclass
class Opponent:
    """A computer player. Calling it gives its move, so it can be audited.

    At the level `"perfect"` it plays a proven best move wherever it finds one in `thinking_time`
    seconds. The seed picks among equal moves: one seed gives one reply to one position.
    """

    level: Level = "perfect"
    _: KW_ONLY
    seed: int = 0
    thinking_time: float = 2.0
    solver: Solver = field(default_factory=Solver)

    def __post_init__(self) -> None:
        # A finished game takes no search, and has the library check the settings at once.
        self.reply("xxx/oo./...")

    def reply(self, position: Record | PositionLike = None, **setup: Unpack[Setup]) -> Reply | None:
        """Its move, or `None` if the game is over. Give a `Record` for it to follow a proof."""
        seed, time = seed_of(self.seed), self.thinking_time
        reply = self.solver._inner.reply(*_game(position, setup), self.level, seed, time)
        return None if reply is None else Reply._load(reply)

    def hint(self, position: Record | PositionLike = None, **setup: Unpack[Setup]) -> Hint | None:
        """The move that the level `"perfect"` would choose, with its reason or its chance."""
        seed, time = seed_of(self.seed), self.thinking_time
        hint = self.solver._inner.hint(*_game(position, setup), seed, time)
        return None if hint is None else Hint._load(hint)

    def __call__(self, position: Record | PositionLike) -> Reply:
        reply = self.reply(position)
        if reply is None:
            raise ValueError("the game is already over")
        return reply


def seed_of(seed: int) -> int:
    """Any integer as the 64 bits that the library takes."""
    return seed.__index__() % 2**64


def review(
    moves: Record | str | Iterable[MoveLike],
    position: PositionLike = None,
    *,
    time_limit: float | None = None,
    solver: Solver | None = None,
    **setup: Unpack[Setup],
) -> Review:
    """Grades each move of a game that starts at `position`, by default the empty board."""
    if "after" in setup or (isinstance(moves, Record) and position is not None):
        raise TypeError("give the game once: as a Record, or as its moves and where they start")
    if isinstance(moves, Record):
        game = _game(moves, setup)
    else:
        game = _game(position, {**setup, "after": moves})
    return Review._load((solver or Solver())._inner.review(*game, time_limit))


def audit(
    player: Callable[[Position], MoveLike | ArrayLike | Mapping[Any, float]],
    position: PositionLike = None,
    *,
    side: Side | Literal["both"] = "both",
    games: int | None = None,
    every_line: bool = False,
    seed: int = 0,
    grading_time: float | None = None,
    time_limit: float | None = None,
    solver: Solver | None = None,
    **setup: Unpack[StartSetup],
) -> Audit:
    """Plays against a function from a `Position` to a move, and finds the game that beats it.

    A small game is walked on every line of play, and a large one is sampled. `games` asks for a
    sample, in which a move may take `grading_time` seconds to grade; `every_line` asks for a walk.
    If the player raises an exception or gives no legal move, this raises `AuditError`.

    The player may give probabilities instead: a dictionary by move, or an array with one for each
    cell or, under gravity, each column. Those of illegal moves are dropped, and the rest scaled to
    sum to 1. Its likeliest moves are then graded, and a small game gets its `expected_score`.
    """
    if not callable(player):
        raise TypeError(f"the player must be a function from a position to a move, not {player!r}")
    if games is not None and games < 1:
        raise ValueError(f"games must be 1 or more, not {games}")
    start = asked = Position(position, **setup)

    def ask(inner: _native.Position) -> int | list[float]:
        nonlocal asked
        asked = Position._of(inner)
        return _choice(asked, player(asked))

    plan = {
        "side": None if side == "both" else side,
        "games": games,
        "every_line": every_line,
        "seed": seed_of(seed),
        "grading_time": grading_time,
        "time_limit": time_limit,
    }
    try:
        return Audit._load((solver or Solver())._inner.audit(start._inner, ask, plan))
    except _native.AuditError as error:
        error.position = asked
        raise


def _choice(position: Position, answer: Any) -> int | list[float]:  # noqa: ANN401
    """A player's answer as a cell, or as a weight for each cell or column."""
    if isinstance(answer, Mapping):
        weights = [0.0] * len(position._inner.signs())
        for move, weight in answer.items():
            weights[position._cell(move)] += float(weight)
        return weights
    if isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) > 0:
        array, shape = np.asarray(answer), position.game.shape
        is_numeric = array.dtype.kind in "biuf"
        # Whole numbers, one for each axis, are a cell's row and column.
        if is_numeric and (array.dtype.kind == "f" or array.size != len(shape)):
            if np.squeeze(array).ndim > 1 and array.shape[-len(shape) :] != shape:
                raise ValueError(f"the probabilities have the shape {array.shape}, not {shape}")
            return list(array.astype(np.float64).ravel().tolist())
    return position._cell(answer)
