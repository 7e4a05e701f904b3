import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import linesum
from linesum import Position, Solver


def test_minimax_confirms_each_puzzle(minimax):
    puzzles = list(linesum.puzzles(range(3, 6), 6, board="4x3", k=3, rules="gravity"))
    assert [puzzle.plies for puzzle in puzzles] == [3, 5] * 3
    for puzzle in puzzles:
        start = puzzle.start
        assert start == Position(game=start.game, after=puzzle.history)
        assert minimax(start) == (puzzle.turn, puzzle.plies)
        wins = [move for move in start.moves if minimax(start.after(move))[0] == puzzle.turn]
        assert wins == [puzzle.best]
    assert pickle.loads(pickle.dumps(puzzles)) == puzzles


def test_puzzles_stream_and_repeat_by_seed():
    def first(**keys):
        return next(linesum.puzzles(5, 10**9, game="connect4", **keys))

    assert first(solver=Solver(threads=1)) == first(solver=Solver(threads=2)) != first(seed=1)


def test_what_cannot_be_met_says_why():
    with pytest.raises(ValueError, match="odd number"):
        linesum.puzzles(4)
    with pytest.warns(UserWarning, match="the time limit came first: 0 of 10"):
        assert list(linesum.puzzles(3, time_limit=0)) == []
    with pytest.raises(ValueError, match="mix has weights"):
        linesum.training_positions(3, 4, mix={"x": 1})
    with pytest.raises(ValueError, match="not all 0"):
        linesum.training_positions(3, 4, mix={})


def test_a_training_set_has_its_stones_and_its_mix_and_no_duplicates():
    mix = {"win": 2, "draw": 1, "loss": 1}
    boards = linesum.training_positions(40, range(30, 34), mix=mix, game="connect4")
    labels = linesum.label(boards, game="connect4", all_moves=False)
    assert [int(np.sum(labels.result * labels.turn == v)) for v in (1, 0, -1)] == [20, 10, 10]
    assert set(np.abs(boards).sum(axis=(1, 2))) <= set(range(30, 34))
    assert len({min(board.tobytes(), board[:, ::-1].tobytes()) for board in boards}) == 40


def test_a_bar_shows_on_request_and_not_in_a_pipe(capsys):
    boards = linesum.random_positions(4, 2, board="19x19", k=6)
    linesum.label(boards, k=6, time_limit=0.1)
    assert capsys.readouterr().err == ""
    linesum.label(boards, k=6, time_limit=0.1, progress=True)
    assert "/4 " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("draw", "text"),
    [
        (lambda: linesum.picture(Position("x../.../..."), sums=True), "Line sums"),
        (lambda: linesum.picture(linesum.Record(after="b2 a1")), "Numbered moves: b2 a1."),
        (lambda: linesum.review("b2 b1 a1"), "Move 2: O's b1"),
        (linesum.stats, "Tic-tac-toe: statistics"),
        (lambda: next(linesum.puzzles(3)), "wins in 3 plies"),
        (lambda: linesum.picture(linesum.puzzles(3, 2)), "Tic-tac-toe: answers"),
        (lambda: linesum.picture(Position(board="5x5"), draw="pairing"), "a draw, by pairing"),
        (lambda: linesum.picture(Position("xo./.../..."), draw="strategy"), "How X wins"),
    ],
)
def test_a_notebook_shows_each_kind_of_picture(draw, text):
    assert text in "".join(ElementTree.fromstring(draw()._repr_svg_()).itertext())


def test_a_picture_replaces_only_an_earlier_one():
    picture, path = linesum.picture(Position()), Path("board.svg")
    path.write_text("<svg/>")
    with pytest.raises(FileExistsError):
        picture.save(path)
    picture.save(path, force=True)
    picture.save(path)
    assert path.read_text(encoding="utf-8") == str(picture)
    with pytest.raises(TypeError, match="no picture of 'x"):
        linesum.picture("x../.../...")
