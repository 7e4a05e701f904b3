import copy
import pickle

import numpy as np
import pytest

import linesum
from linesum import Game, Position


def test_every_form_gives_the_same_position():
    matrix = [[1, -1, 0], [0, 1, 0], [0, 0, 0]]
    forms = [
        Position("xo./.x./..."),
        Position(after="a1 b1 b2"),
        Position(after=np.array([0, 1, 4])),
        Position("x../.../...", after=["b1", Position().moves[4]]),
        Position([["X", "O", ""], ["", "X", ""], ["", "", ""]]),
        Position(np.array(matrix, dtype=float)),
        Position(np.array(matrix).ravel()),
        Position(np.asfortranarray(matrix), game=Game("tictactoe")),
        Position.from_numpy(matrix),
        Position(np.array([["X", "O", ""], ["", "X", ""], ["", "", ""]])),
        Position(Game(), after=[(0, 0), (0, 1), (1, 1)]),
        Position().after("a1").after((0, 1)).after(np.int64(4)),
    ]
    assert len(set(forms)) == 1
    assert np.asarray(forms[0]).tolist() == matrix
    assert (forms[0].turn, forms[0].cells[:3], forms[0].outcome) == ("o", [1, -1, 0], None)


def test_the_game_and_the_turn_are_part_of_a_position():
    assert len({Position(), Position(turn="o"), Position(rules="misere"), Position(k=2)}) == 4
    assert Position(np.zeros((3, 3)), turn="o") == Position(turn="o")
    assert Game("connect4") == Game(board="7x6", k=4, rules=["gravity"]) != Game("gomoku")
    assert Position(game=Game("connect4"), board="6x5").game.shape == (5, 6)


@pytest.mark.parametrize(
    "position",
    [
        Position(turn="o", rules={"misere", "torus"}, after="b2"),
        Position(game="connect4", after="4453", rows_from="bottom"),
        Position(board="4x3x2", k=3, after="d1:2"),
        Position(board="5x1", k=3, after="b1"),
        Position("xxx/oo./..."),
    ],
    ids=str,
)
def test_positions_survive_pickling_arrays_and_repr(position):
    for twin in (
        pickle.loads(pickle.dumps(position)),
        copy.deepcopy(position),
        eval(repr(position)),
    ):
        assert (twin, hash(twin), twin.draw()) == (position, hash(position), position.draw())
    assert Position(position.to_numpy(), game=position.game, turn=position.turn) == position
    assert pickle.loads(pickle.dumps(position.game)) == eval(repr(position.game)) == position.game


def test_an_array_has_the_top_row_first_and_layers_before_rows():
    assert Position(game="connect4", after="1").to_numpy()[5, 0] == 1
    assert Position(board="4x3x2", k=3, after="d1:2").to_numpy()[1, 0, 3] == 1


def test_line_sums_are_the_sums_of_the_cells():
    position = Position(board="4x4", k=3, after="a1 b2 c1")
    sums = [sum(position.cells[cell] for cell in line) for line in position.game.lines]
    assert position.line_sums == sums
    assert max(sums) == 2


def test_under_gravity_moves_have_columns():
    position = Position(game="connect4", after="44")
    assert [(move.name, move.column) for move in position.moves[:2]] == [("d4", 3), ("a6", 0)]
    assert position.after("4") == position.after("d") == position.after(24)
    assert Position().moves[0].column is None


def test_rows_from_the_bottom_hold_for_every_name():
    position = Position(game="connect4", after="d1 d2 e1 e2", rows_from="bottom")
    assert linesum.solve(position).best.name in ("c1", "f1")
    assert position.after("c1").draw().splitlines()[-1] == "1  .  .  X  X  X  .  ."


def test_a_notebook_gets_a_picture_of_each_layer():
    svg = Position(game="qubic", after="a1:2")._repr_svg_()
    assert (svg.count("Layer "), "X on a1:2." in svg) == (4, True)
    assert "Labels: a3 W3." in linesum.solve(".../xoo/.x.")._repr_svg_()


def test_what_is_assumed_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="upside down") as warnings:
        Position("[[1, -1, 0], [0, 0, 0], [0, 0, 0]]", rules="gravity")
    assert [warning.filename for warning in warnings] == [__file__]


def test_a_wide_array_has_no_default_game():
    with pytest.raises(ValueError, match='game="connect4"'):
        Position(np.zeros((6, 7)))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Position("xxx/.../..."), ValueError, "X has 3 stones and O has 0"),
        (lambda: Position(game="chess"), ValueError, "not a known game"),
        (lambda: Position(board="99x99"), ValueError, "too large"),
        (lambda: Position(after="b2 b2"), ValueError, "b2 is already taken"),
        (lambda: Position(board=(4, 3)), TypeError, "width first"),
        (lambda: Position(bord="4x4"), TypeError, "bord"),
        (lambda: Position(object()), TypeError, "no part of a game"),
        (lambda: Position(np.array([[1, 2, -1]] * 3)), ValueError, "not 2"),
        (lambda: Position(np.full((3, 3), 257)), ValueError, "not 257"),
        (lambda: Position(np.full((3, 3), np.nan)), ValueError, "not nan"),
        (lambda: Position(np.zeros((7, 6)), game="connect4"), ValueError, r"\(6, 7\)"),
        (lambda: Position(Position(), rules="misere"), ValueError, "the keywords say"),
        (lambda: Position(Position(), turn="o"), ValueError, "the keywords say"),
        (lambda: Position().after(-1), ValueError, "no cell -1"),
        (lambda: Position().after(9), ValueError, "no cell 9"),
        (lambda: Position().after((0, 3)), ValueError, "no cell"),
        (lambda: Position().after(1.0), TypeError, "a move is"),
    ],
)
def test_bad_input_is_refused_with_the_reason(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_an_array_of_0_1_and_2_is_read_as_the_same_list_is(dtype):
    for cells in [[1, 2, 0], [0, 1, 0], [0, 0, 2]], [1, 2] + [0] * 14:
        assert Position(np.array(cells, dtype)) == Position(cells)
    labels = linesum.label(np.array([[[1, 1, 0], [2, 2, 0], [0, 0, 0]]], dtype))
    assert labels.best.tolist() == [2]


def test_pos_and_side_are_the_position_and_the_turn():
    assert Position(game="connect4", pos="4453") == Position(game="connect4", after="4453")
    assert Position("xo./.../...", side="o").turn == "o"
    assert Position({"pos": "xo./.../...", "side": "o"}).turn == "o"
    with pytest.raises(TypeError, match="once"):
        Position(side="o", turn="x")


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"position": np.zeros((6, 7))}, 'game="connect4"$'),
        ({"position": np.zeros((19, 19))}, 'game="gomoku", board="19x19"'),
        ({"board": "7x7"}, "with k="),
        ({"game": "connect4", "after": ["3", "3"]}, "count_from="),
        ({"position": {"game": "connect4", "seq": "4453"}}, "`seq` is unknown"),
    ],
)
def test_what_could_be_another_question_is_refused(keys, reason):
    with pytest.raises(ValueError, match=reason):
        Position(**keys)


def test_a_record_is_read_in_the_charset_that_it_declares(tmp_path):
    text = "(;GM[4]CA[Shift_JIS];B[hh]C[能];W[ig])"
    (tmp_path / "game.sgf").write_bytes(text.encode("shift_jis"))
    for record in text, text.encode("shift_jis"), text.encode("utf-16"), tmp_path / "game.sgf":
        assert Position(record) == Position(game="gomoku", after="h8 i7")


def test_renju_lists_and_marks_forbidden_moves():
    position = linesum.Position(game="renju", after="h8 a1 i8 a3 j9 a5 j10 a7")
    assert [(move.name, move.foul) for move in position.forbidden] == [("j8", "double_three")]
    assert "!33" in position.draw()
    assert linesum.solve(position, time_limit=0.05).forbidden == position.forbidden
    assert position.after("j8").outcome == "o"
    assert linesum.solve(position.after("j8")).foul == "double_three"
    assert linesum.Game("caro").rules == ("caro", "exact")
