"""The library's JSON objects, with their keys as attributes."""

from __future__ import annotations

import copy
import functools
import json
import types
import typing
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, TypeVar

Side = Literal["x", "o"]
Foul = Literal["overline", "double_four", "double_three"]
Result = Literal["x", "o", "draw", "unknown"]
_Answer = TypeVar("_Answer", bound="Answer")


class Answer:
    """A read-only answer. Its attributes are the keys that the command line prints with `--json`.

    A subclass annotates them. A key that is left out of the JSON is `None`.
    """

    def __init__(self, keys: dict[str, Any]) -> None:
        self.__dict__["_keys"] = keys

    @classmethod
    def _load(cls: type[_Answer], text: str) -> _Answer:
        return cls(json.loads(text))

    def to_dict(self) -> dict[str, Any]:
        """The answer as plain dictionaries and lists."""
        return copy.deepcopy(dict(self.__dict__["_keys"]))

    # Type checkers must not see this, or they would accept any misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            keys, hints = self.__dict__["_keys"], _hints(type(self))
            if name not in keys and name not in hints:
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
            value = self.__dict__[name] = _convert(keys.get(name), hints.get(name))
            return value

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is read-only")

    def __dir__(self) -> list[str]:
        cls: type = type(self)
        return sorted({*super().__dir__(), *self.__dict__["_keys"], *_hints(cls)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self.__dict__["_keys"] == other.__dict__["_keys"]

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.__dict__["_keys"],)

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={getattr(self, key)!r}" for key in self.__dict__["_keys"])
        return f"{type(self).__name__}({keys})"


@functools.cache
def _hints(cls: type) -> dict[str, object]:
    return typing.get_type_hints(cls)


def _convert(value: object, hint: object) -> object:
    """A JSON value as the type that is annotated for it."""
    if isinstance(hint, types.UnionType):
        hint = typing.get_args(hint)[0]
    if isinstance(value, list):
        return [_convert(item, next(iter(typing.get_args(hint)), None)) for item in value]
    if isinstance(value, dict):
        is_answer = isinstance(hint, type) and issubclass(hint, Answer)
        return typing.cast("type[Answer]", hint if is_answer else Answer)(value)
    # Counts of games are strings in JSON, since they outgrow other languages' numbers.
    return int(Decimal(value)) if hint in (int, float) and isinstance(value, str) else value


class Value(Answer):
    """What is proven about perfect play: the winner, and the exact number of moves left."""

    result: Result
    plies: int | None
    plies_at_most: int | None


class Move(Answer):
    """A cell's name, its number from 0 in reading order, and under gravity its column from 0.

    Moves on the same cell are equal, and a move serves as an index into a flat board.
    """

    name: str
    cell: int
    column: int | None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self.cell == other.cell

    def __hash__(self) -> int:
        return self.cell

    def __index__(self) -> int:
        return self.cell

    def __str__(self) -> str:
        return self.name


class MoveValue(Move, Value):
    """A move and its value, whose distance counts the move itself."""


class ForbiddenMove(Move):
    """A move that renju forbids, and why. It can be played, and loses."""

    foul: Foul
