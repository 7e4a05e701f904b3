import functools
import sys
import threading
from fractions import Fraction

import numpy as np
import pytest

import linesum
from linesum import AuditError, Position


def by_rules(liked, blind_to=()):
    """Wins or blocks on the lines that it sees, and else takes the first free cell it likes."""

    def player(position):
        cells = position.cells
        sign = 1 if position.turn == "x" else -1
        for wanted in (2 * sign, -2 * sign):
            for line, total in zip(position.game.lines, position.line_sums, strict=True):
                if total == wanted and set(line) != set(blind_to):
                    return next(cell for cell in line if cells[cell] == 0)
        return next(cell for cell in liked if cells[cell] == 0)

    return player


def names(moves):
    return " ".join(move.name for move in moves)


def test_a_perfect_player_passes_even_on_the_audits_own_solver():
    solver = linesum.Solver()
    report = linesum.audit(lambda position: solver.solve(position).best, solver=solver)
    assert (report.complete, report.blunders, report.inexact, report.unknown) == (True, 0, 0, 0)
    assert report.shortest_loss is None
    assert report.positions > report.all_equal > 0


def test_a_player_that_never_sees_a_fork_loses_in_seven():
    report = linesum.audit(by_rules([4, 0, 2, 6, 8, 1, 3, 5, 7]))
    assert names(report.shortest_loss) == "a1 b2 b3 c1 a3 c3 a2"
    assert (report.losing_move.number, report.losing_move.reason.kind) == (4, "allows-fork")


def test_a_player_that_misses_a_diagonal_loses_on_it_in_five():
    report = linesum.audit(by_rules(range(9), blind_to=(2, 4, 6)), side="o")
    assert names(report.shortest_loss) == "c1 a1 b2 b1 a3"
    assert "1   O2  O4?   X1\n2    .   X3    .\n3   X5    .    ." in str(report)
    assert "Numbered moves: c1 a1 b2 b1 a3." in report._repr_svg_()
    assert "Move 4, b1, lost it" in report._repr_svg_()


def test_a_move_may_be_a_name_a_number_or_a_pair():
    report = linesum.audit(lambda position: position.moves[0])
    assert report == linesum.audit(lambda position: position.moves[0].name)
    assert report == linesum.audit(lambda position: divmod(position.cells.index(0), 3))
    assert report == linesum.audit(lambda position: (position.to_numpy() == 0).argmax())


def test_a_large_game_is_a_sample():
    report = linesum.audit(lambda position: position.moves[0], board="4x4", grading_time=60)
    assert (report.complete, report.sample.games, report.unknown) == (False, 40, 0)
    assert Position(board="4x4", after=report.shortest_loss).outcome in ("x", "o")
    assert "a sample of 40 games" in str(report)


def test_the_player_runs_on_the_callers_thread():
    threads = set()

    def player(position):
        threads.add(threading.current_thread())
        return position.moves[0]

    linesum.audit(player, "xo./.x./...")
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize(
    ("player", "message", "cause"),
    [
        (lambda position: 1 / 0, "division by zero", ZeroDivisionError),
        (lambda position: None, "not None", TypeError),
        (lambda position: "pass", "not a move", ValueError),
        (lambda position: 0, "a1 is already taken", type(None)),
        (lambda position: np.ones(8), "8 probabilities, but the board has 9", type(None)),
        (lambda position: np.full(9, np.nan), "NaN is no probability", type(None)),
        (lambda position: -np.ones(9), "-1 is no probability", type(None)),
        (lambda position: {0: 1.0}, "no legal move has any probability", type(None)),
        (lambda position: 9, "no cell 9", type(None)),
    ],
)
def test_a_fault_is_named_with_the_position(player, message, cause):
    with pytest.raises(AuditError, match=rf"at x\.\./\.\.\./\.\.\. with O .*{message}") as fault:
        linesum.audit(player, side="o")
    assert fault.value.position == Position("x../.../...")
    assert isinstance(fault.value.__cause__, cause)


def test_leaving_is_no_fault():
    with pytest.raises(SystemExit):
        linesum.audit(sys.exit)


def test_a_policy_gets_its_exact_expected_score():
    @functools.cache
    def uniform_score(position, side):
        if position.over:
            return Fraction(1, 2) if position.outcome == "draw" else int(position.outcome == side)
        scores = [uniform_score(position.after(move), side) for move in position.moves]
        return Fraction(sum(scores), len(scores)) if position.turn == side else min(scores)

    report = linesum.audit(lambda position: np.ones((3, 3)))
    exact = {side: pytest.approx(float(uniform_score(Position(), side))) for side in "xo"}
    assert report.expected_score.to_dict() == exact
    assert report.perfect_score.to_dict() == {"x": 0.5, "o": 0.5}
    assert f"As O it scores {report.expected_score.o:.4f}" in str(report)
    # Of equally likely moves the first is graded.
    assert report.blunders == linesum.audit(lambda position: position.moves[0]).blunders


def test_probabilities_go_by_move_by_cell_or_by_column():
    def audit(policy):
        return linesum.audit(policy, board="3x3", rules="gravity", side="x")

    report = audit(lambda position: [0.5, 0.3, 0.2])
    assert (report.policy, report.expected_score.o) == (True, None)
    assert report == audit(lambda position: np.tile([0.5, 0.3, 0.2], (1, 3, 1)))
    assert report == audit(lambda position: {m: [0.5, 0.3, 0.2][m.column] for m in position.moves})
    assert audit(lambda position: position.moves[0]).policy is None
