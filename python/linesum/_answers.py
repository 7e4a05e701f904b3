"""The keys of each answer, with their types. The command line's manual says what each means."""

from __future__ import annotations

from typing import Any, Literal

from . import _draw
from ._keys import Answer, ForbiddenMove, Foul, Move, MoveValue, Side, Value
from ._position import Position, position_of


class OfGame(Answer):
    board: str
    k: int
    rules: list[str]


class OfPosition(OfGame):
    position: str
    turn: Side
    rows_from: Literal["bottom"] | None


class Drawn(Answer, _draw.Drawable):
    def _subject(self) -> dict[str, Any]:
        return self.to_dict()


class Chances(Answer):
    """How likely each outcome is."""

    x: float
    o: float
    draw: float


class Candidate(Move):
    """A move that looks good, the mover's expected score after it, and how play may go on."""

    chance: float
    line: list[Move]


class Estimated(Answer):
    """What is likely where the result is unknown. None of it is proven."""

    candidates: list[Candidate] | None
    estimate: Chances | None


class Solution(OfPosition, Value, Estimated, Drawn):
    """All that a solve proved. `stopped` says that the time limit came first."""

    over: bool
    foul: Foul | None
    forbidden: list[ForbiddenMove] | None
    best: Move | None
    continuation: list[Move]
    cut_short: bool
    moves: list[MoveValue] | None
    scores: list[int | None] | None
    unrefuted: list[Move] | None
    source: Literal["book", "table", "search"]
    nodes: int
    seconds: float
    stopped: bool


class Puzzle(OfPosition, Value, Drawn):
    """A position that the mover wins in exactly `plies`, and only by `best`.

    If it is `forcing`, other moves may win more slowly. `history` is the game that led to it.
    """

    plies: int
    best: Move
    continuation: list[Move]
    forcing: bool
    history: list[Move]

    @property
    def start(self) -> Position:
        """The position to solve."""
        return position_of(self.to_dict())


class Reply(MoveValue):
    """An opponent's move. `proven` says that no other move has a better result."""

    proven: bool


class Reason(Answer):
    """Why a move is a mistake: its kind, the lines at stake as cells, and a few words."""

    kind: str
    lines: list[list[int]]
    text: str


class Hint(Reply, Estimated):
    """The perfect level's move, why it is good, and the play that follows a proven win."""

    side: Side
    reason: Reason | None
    continuation: list[Move]


class GradedMove(MoveValue):
    side: Side
    grade: Literal["best", "inexact", "blunder", "unknown"]
    best: list[Move]
    reason: Reason | None


class ReviewedMove(GradedMove, Estimated):
    """A played move, its grade, and the best moves in its place."""

    keeps_result: bool | None
    longer_defence: Move | None
    refutation: list[Move] | None


class Swing(Answer):
    """A proven change of result: `side` went wrong in one of the moves from `from_` to `to`."""

    side: Side
    to: int

    @property
    def from_(self) -> int:
        """The key `from`, which is a keyword in Python."""
        return int(self.to_dict()["from"])


Swing.__annotations__["from"] = "int"


class Start(Value):
    estimate: Chances | None


class Review(OfPosition, Drawn):
    """A game's moves, graded. Their numbers count from 1."""

    start: Start
    first_blunder: int | None
    decided_at: int | None
    swings: list[Swing]
    concessions: list[int]
    likeliest_mistakes: list[int]
    summary: list[str]
    moves: list[ReviewedMove]
    stopped: bool


class Mistake(GradedMove):
    """An audited player's move in `position`, which is move `number` of the game, from 1."""

    number: int
    position: str


class Sample(Answer):
    seed: int
    games: int
    won: int
    drawn: int
    lost: int


class Scores(Answer):
    """A mean score on each side that was played, where a win is 1 and a draw is a half."""

    x: float | None
    o: float | None


class Audit(OfPosition, Drawn):
    """How a player compares with perfect play. Print it to see the shortest lost game."""

    sides: list[Side]
    complete: bool
    varies_at: str | None
    sample: Sample | None
    positions: int
    all_equal: int
    blunders: int
    inexact: int
    slow_wins: int
    unknown: int
    shortest_loss: list[Move] | None
    losing_move: Mistake | None
    unproven_loss: list[Move] | None
    mistakes: list[Mistake]
    policy: Literal[True] | None
    expected_score: Scores | None
    perfect_score: Scores | None
    stopped: bool

    def _summary(self) -> str:
        extent = "every line of play" if self.complete else "some lines of play"
        if self.sample:
            extent = f"a sample of {self.sample.games} games, {self.sample.lost} of them lost"
        lines = [
            f"{position_of(self.to_dict()).game}: {extent}",
            *self._policy_lines(),
            f"Positions: {self.positions} ({self.all_equal} where every move is equal)",
            f"Blunders: {self.blunders}. Inexact: {self.inexact} (slow wins: {self.slow_wins}). "
            f"Unknown: {self.unknown}.",
        ]
        if self.shortest_loss and (move := self.losing_move):
            lines += [
                f"Shortest loss, as {move.side.upper()}: {_names(self.shortest_loss)}",
                f"Move {move.number}, {move}, lost it ({_in_words(move)}). "
                f"Better: {_names(move.best)}",
            ]
        elif self.unproven_loss:
            lines.append(f"Shortest loss, not proven avoidable: {_names(self.unproven_loss)}")
        return "\n".join(lines)

    def _policy_lines(self) -> list[str]:
        if not self.policy:
            return []
        keys = self.to_dict()
        scores = [
            f"As {side.upper()} it scores {score:.4f} against the best response, "
            f"where perfect play scores {keys['perfect_score'][side]:g}."
            for side in self.sides
            if (score := (keys["expected_score"] or {}).get(side)) is not None
        ]
        unknown = "Its expected score is unknown: that takes a complete walk of a small game."
        return [*(scores or [unknown]), "The rest is about its likeliest moves."]

    def _lost_game(self) -> tuple[list[str], list[str], list[int]]:
        """The board with each move's side and number, and a `?` after the losing move."""
        sides = "OX" if self.turn == "x" else "XO"
        moves = enumerate(self.shortest_loss or self.unproven_loss or [], 1)
        labels = {move.cell: f"{sides[number % 2]}{number}" for number, move in moves}
        if self.losing_move:
            labels[self.losing_move.cell] += "?"
        return position_of(self.to_dict())._grid(labels)

    def __str__(self) -> str:
        if not (self.shortest_loss or self.unproven_loss):
            return self._summary()
        return f"{self._summary()}\n\n{_draw.as_text(*self._lost_game())}"

    def _subject(self) -> dict[str, Any]:
        keys = self.to_dict()
        lost = keys["shortest_loss"] or keys["unproven_loss"] or []
        return position_of(keys)._request() | {"continuation": lost, "caption": self._summary()}


class Counts(Answer):
    x: int
    o: int
    draw: int


class GameCounts(Counts):
    total: int


class PositionCounts(Answer):
    total: int
    terminal: int
    by_result: Counts | None
    terminal_by_result: Counts


class PlyStats(Answer):
    ply: int
    positions: PositionCounts
    positions_up_to_symmetry: PositionCounts
    games: GameCounts
    random_play: Chances | None


class LongestWin(Value):
    position: str
    turn: Side


class Interval(Answer):
    """An estimate and its 95% interval. They are `int`s where they outgrow a float."""

    value: float
    low: float
    high: float


class Intervals(Answer):
    x: Interval
    o: Interval
    draw: Interval


class PlyEstimates(Answer):
    ply: int
    positions: Interval
    by_result: Intervals | None
    games: Interval
    random_length: Interval


class Estimates(Answer):
    positions: Interval
    games: Interval
    random_play: Intervals
    random_length: Interval
    by_ply: list[PlyEstimates]


class Stats(OfGame, Value, Drawn):
    """A game's positions and games. All is exact but `estimates`, and `None` where not counted."""

    lines: int
    complete: bool
    positions: PositionCounts | None
    positions_up_to_symmetry: PositionCounts | None
    games: GameCounts | None
    perfect_games: int | None
    random_play: Chances | None
    random_length: float | None
    openings: list[MoveValue]
    longest_win: LongestWin | None
    by_ply: list[PlyStats]
    estimates: Estimates | None
    stopped: bool


class TableInfo(OfPosition, Value):
    """What a saved file holds."""

    kind: str
    positions: int
    entries: int
    max_ply: int | None
    leaves: int | None
    format_version: int
    bytes: int


def _names(moves: list[Move]) -> str:
    return " ".join(move.name for move in moves)


def _in_words(value: Value) -> str:
    if value.result in ("draw", "unknown"):
        return value.result
    distance = f" in {value.plies} {'ply' if value.plies == 1 else 'plies'}" if value.plies else ""
    return f"{value.result.upper()} wins{distance}"
