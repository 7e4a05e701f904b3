"""Solves tic-tac-toe and its larger relatives exactly, and plays them perfectly.

>>> solve("xo./.../...").result
'x'
"""

from ._answers import (
    Audit,
    Candidate,
    Chances,
    Hint,
    Mistake,
    Puzzle,
    Reason,
    Reply,
    Review,
    ReviewedMove,
    Solution,
    Stats,
    Swing,
    TableInfo,
)
from ._arrays import Labels, label, random_positions, training_positions
from ._keys import Answer, ForbiddenMove, Move, MoveValue, Value
from ._native import VERSION, AuditError
from ._pictures import Picture, picture
from ._play import Opponent, Record, audit, review
from ._position import Game, Position
from ._puzzles import puzzles
from ._solver import Solver, solve
from ._table import Table, stats

__version__ = VERSION
__all__ = [
    "Answer",
    "Audit",
    "AuditError",
    "Candidate",
    "Chances",
    "ForbiddenMove",
    "Game",
    "Hint",
    "Labels",
    "Mistake",
    "Move",
    "MoveValue",
    "Opponent",
    "Picture",
    "Position",
    "Puzzle",
    "Reason",
    "Record",
    "Reply",
    "Review",
    "ReviewedMove",
    "Solution",
    "Solver",
    "Stats",
    "Swing",
    "Table",
    "TableInfo",
    "Value",
    "audit",
    "label",
    "picture",
    "puzzles",
    "random_positions",
    "review",
    "solve",
    "stats",
    "training_positions",
]
