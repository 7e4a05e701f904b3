"""An opponent for OpenSpiel's `tic_tac_toe`, `mnk`, `connect_four` and `gomoku`, and `misere`."""

from __future__ import annotations

import pyspiel

from . import Game, Opponent, Position

__all__ = ["Bot", "game_of", "position_of"]


def game_of(game: pyspiel.Game) -> Game:
    """The game that an OpenSpiel game is, with its parameters."""
    name = game.get_type().short_name
    # A game lists a default among its own parameters only once it has used it.
    parameters = game.get_type().parameter_specification | game.get_parameters()
    if name == "tic_tac_toe":
        return Game("tictactoe")
    if name == "mnk":
        return Game(board=f"{parameters['m']}x{parameters['n']}", k=parameters["k"])
    if name == "connect_four":
        board = f"{parameters.get('columns', 7)}x{parameters.get('rows', 6)}"
        return Game(board=board, k=parameters.get("x_in_row", 4), rules="gravity")
    if name == "gomoku":
        board = "x".join([str(parameters["size"])] * parameters["dims"])
        rules = [rule for key, rule in [("anti", "misere"), ("wrap", "torus")] if parameters[key]]
        return Game(board=board, k=parameters["connect"], rules=rules)
    if name == "misere":
        inner = dict(parameters["game"])
        plain = game_of(pyspiel.load_game(inner.pop("name"), inner))
        return Game(plain, rules={*plain.rules} ^ {"misere"})
    raise ValueError(f"linesum plays tic_tac_toe, mnk, connect_four and gomoku, not {name}")


def position_of(state: pyspiel.State) -> Position:
    """The position of a state. Player 0 is X."""
    # The planes' order and their rows differ from game to game, and a state that was set up from
    # a board has no history. Its text always has the top row first.
    text = str(state)
    if text.startswith(("B", "W")):
        # Gomoku's is the side to move, and then the cells in the order of their actions.
        cells = "".join(text[1:].split()).replace("b", "x").replace("w", "o")
    else:
        cells = "/".join(text.split())
    turn = None if state.is_terminal() else ("x", "o")[state.current_player()]
    return Position(cells, game=game_of(state.get_game()), turn=turn)  # type: ignore[arg-type]


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """A bot for either player. It plays as `opponent` does, by default perfectly."""

    def __init__(self, opponent: Opponent | None = None) -> None:
        pyspiel.Bot.__init__(self)
        self.opponent = opponent or Opponent()

    def restart_at(self, state: pyspiel.State) -> None:
        """Does nothing, since a move depends on the state alone."""

    def step(self, state: pyspiel.State) -> int:
        """The action to take."""
        move = self.opponent(position_of(state))
        return move.cell if move.column is None else move.column

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: pyspiel.State) -> list[tuple[int, float]]:
        """Its action, with probability 1."""
        return [(self.step(state), 1.0)]

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        """Its policy, and the action."""
        policy = self.get_policy(state)
        return policy, policy[0][0]
