"""An opponent for PettingZoo's `tictactoe_v3` and `connect_four_v3`."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import Opponent, Position

__all__ = ["Agent", "position_of"]

_GAMES: dict[tuple[int, ...], str] = {(3, 3): "tictactoe", (6, 7): "connect4"}


def position_of(observation: Mapping[str, ArrayLike]) -> Position:
    """The position in the observation of the agent whose turn it is. The first agent is X.

    A cell's number is its action in `tictactoe_v3`, whose own pictures swap rows and columns.
    """
    signs = _signs(observation)
    # With equal counts the observer is X, since X moves; with one more it is X, and has just moved.
    position = Position(signs if signs.sum() >= 0 else -signs, game=_GAMES[signs.shape])
    if not position.over and (signs.sum() > 0 or not np.any(observation.get("action_mask", True))):
        raise ValueError("the observation is of the agent that is not to move")
    return position


def _signs(observation: Mapping[str, ArrayLike]) -> NDArray[np.int8]:
    """The board, with +1 for the observer's stones."""
    planes = np.asarray(observation["observation"], dtype=np.int8)
    if planes.shape[:-1] not in _GAMES or planes.shape[-1] != 2:
        raise ValueError(
            f"an observation of the shape {planes.shape} is not of tictactoe_v3 or connect_four_v3"
        )
    return planes[..., 0] - planes[..., 1]


class Agent:
    """A policy from observations to actions. It plays as `opponent` does, by default perfectly."""

    def __init__(self, opponent: Opponent | None = None) -> None:
        self.opponent = opponent or Opponent()

    def __call__(
        self,
        observation: Mapping[str, ArrayLike],
        reward: float = 0,
        terminated: bool = False,
        truncated: bool = False,
        info: object = None,
    ) -> int | None:
        """The action to take, or `None` once the game is over, as `env.step` then expects.

        Give it all of `env.last()`. An illegal move ends the game and leaves the board as it was,
        which the observation alone does not always show.
        """
        # Only a game that has ended selects the agent that has just moved.
        has_moved = _signs(observation).sum() > 0 and np.any(observation.get("action_mask", False))
        if terminated or truncated or has_moved:
            return None
        move = self.opponent.reply(position_of(observation))
        if move is None:
            return None
        return move.cell if move.column is None else move.column
