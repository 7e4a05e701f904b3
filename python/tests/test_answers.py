import csv
import math
import pickle
from pathlib import Path

import pytest

import linesum
from linesum import Opponent, Position, Record, Solver, Table


def test_a_solution_has_the_keys_of_the_command_line(minimax):
    position = Position("x../.o./...")
    answer = linesum.solve(position, all_moves=True)
    assert (answer.result, answer.plies, answer.turn, answer.stopped) == ("draw", None, "x", False)
    assert (answer.board, answer.k, answer.rules, answer.position) == ("3x3", 3, [], str(position))
    assert answer.best == answer.moves[0] == answer.continuation[0]
    assert {m: m.result for m in answer.moves} == {
        m: minimax(position.after(m))[0] for m in position.moves
    }
    assert linesum.solve(position).moves is None
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert answer.to_dict()["best"] == {"name": answer.best.name, "cell": answer.best.cell}
    with pytest.raises(AttributeError, match="reslut"):
        _ = answer.reslut


def undeclared(answer):
    """The keys of an answer and its parts that have no annotation."""
    if isinstance(answer, list):
        return {key for item in answer for key in undeclared(item)}
    if not isinstance(answer, linesum.Answer):
        return set()
    declared = {key for cls in type(answer).__mro__ for key in vars(cls).get("__annotations__", ())}
    keys = set(answer.to_dict())
    return keys - declared | undeclared([getattr(answer, key) for key in keys])


def test_every_key_has_a_type():
    setup = {"board": "4x3", "k": 3, "rules": "gravity", "rows_from": "bottom"}
    answers = [
        linesum.solve(all_moves=True, distance="off", **setup),
        linesum.review("1212", **setup),
        linesum.audit(lambda position: position.moves[0], games=3, **setup),
        linesum.stats(),
        Opponent().reply(**setup),
        Opponent(thinking_time=0).hint("c3 m13 m3 c13", game="gomoku"),
        linesum.solve("a1 m13 a2 c13 a3 m3 a4", game="gomoku", time_limit=0),
        linesum.review("h8 h9 i7 a1", game="gomoku", time_limit=0.1),
        Table.build("tictactoe", "3x3.table").info(),
    ]
    assert undeclared(answers) == set()


def test_a_time_limit_gives_what_is_proven():
    for limit in (0, 0.05):
        answer = linesum.solve(board="19x19", k=6, rules="misere gravity", time_limit=limit)
        assert (answer.result, answer.best, answer.stopped) == ("unknown", None, True)


def test_a_long_solve_is_finished():
    answer = linesum.solve(board="5x5", k=4, time_limit=math.inf)
    assert (answer.result, answer.stopped) == ("draw", False)


def test_the_perfect_level_beats_the_easy_one_and_the_seed_picks_the_game():
    def play(seed):
        game = Record(board="4x3", k=3)
        players = {"x": Opponent(seed=seed), "o": Opponent("easy", seed=seed)}
        while reply := players[game.position.turn].reply(game):
            game.play(reply)
        assert game.position.outcome == "x"
        return tuple(game.moves)

    assert play(1) == play(1)
    assert len({play(seed) for seed in range(-3, 3)}) > 1
    hint = Opponent("easy").hint("x../.../...")
    assert (hint.name, hint.result, hint.proven) == ("b2", "draw", True)


def test_a_record_lets_the_opponent_follow_the_proof_of_qubic():
    game, opponent = Record(game="qubic"), Opponent(thinking_time=0)
    while not game.position.over:
        reply = opponent.reply(game)
        assert reply.result == "x"
        game.play(reply)
        if not game.position.over:
            game.play(game.position.moves[-1])
    assert game.position.outcome == "x"


def test_a_record_takes_back_moves_and_refuses_illegal_ones():
    game = Record("x../.../...", after="b2")
    with pytest.raises(ValueError, match="taken"):
        game.play("a1")
    assert (game.undo().name, game.undo(), game.position) == ("b2", None, game.start)


def test_a_review_names_the_blunder():
    review = linesum.review("b2 b1 a1 c3")
    assert [move.grade for move in review.moves] == ["best", "blunder", "best", "best"]
    assert [move.name for move in review.moves[1].best] == ["a1", "c1", "a3", "c3"]
    assert review == linesum.review([4, 1, 0, 8]) == linesum.review(Record(after="b2 b1 a1 c3"))
    assert linesum.review("b1", ".../.x./...").first_blunder == 1


def test_statistics_are_numbers():
    stats = linesum.stats()
    assert (stats.positions.total, stats.games.x, stats.by_ply[5].games.x) == (5478, 131184, 1440)
    partial = linesum.stats("connect4", max_ply=4)
    assert [ply.positions.total for ply in partial.by_ply] == [1, 7, 49, 238, 1120]
    assert (partial.complete, partial.perfect_games) == (False, None)


def test_a_large_game_is_sampled():
    stats = linesum.stats("gomoku", seed=3, time_limit=0.5)
    positions, games = stats.estimates.positions, stats.estimates.games
    assert (stats.positions, stats.by_ply[0].positions.total) == (None, 1)
    assert positions.low < positions.value < positions.high
    assert 10**400 < games.value < math.factorial(226)


def test_a_table_answers_is_exported_and_goes_with_a_pickled_solver():
    table = Table.build(linesum.Game(rules="misere"), Path("misere.table"))
    table.verify()
    assert table.lookup("x../.../...").result == "o"
    assert table.export("rows.csv") == table.info().positions == 5478
    with open("rows.csv") as rows:
        assert len(list(csv.DictReader(rows))) == 5478
    with pytest.raises(FileExistsError):
        table.export("./misere.table")
    solver = pickle.loads(pickle.dumps(Opponent(solver=Solver(table=table)))).solver
    assert solver.solve(rules="misere").nodes == 0
    with pytest.raises(ValueError, match="another game"):
        solver.solve()


def test_a_proof_is_saved_and_a_damaged_one_refused():
    assert Solver().prove(board="4x4", k=3, path="win.proof").result == "x"
    proof = Table.open("win.proof")
    proof.verify()
    assert (proof.info().kind, proof.lookup().result) == ("proof", "x")
    Path("cut.proof").write_bytes(Path("win.proof").read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"cut\.proof"):
        Table("cut.proof")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: linesum.solve(distance="far"), ValueError, "not a distance"),
        (lambda: linesum.solve(time_limit=-1), ValueError, "0 seconds or more"),
        (lambda: linesum.solve(time_limit=math.nan), ValueError, "0 seconds or more"),
        (lambda: Solver(threads=0), ValueError, "threads"),
        (lambda: Solver(memory=512), ValueError, "counts bytes"),
        (lambda: Solver(table="none.table"), FileNotFoundError, "does not exist"),
        (lambda: Solver().prove(path="no/folder.proof"), OSError, "cannot write"),
        (lambda: Opponent("grandmaster"), ValueError, "not a level"),
        (lambda: Table.build("gomoku", "t"), MemoryError, "too large"),
        (lambda: Table.build(linesum.Game(board="4x4"), "t", time_limit=0), TimeoutError, "time"),
    ],
)
def test_errors_are_the_usual_exceptions(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_memory_may_have_a_unit():
    solver = pickle.loads(pickle.dumps(Solver(memory="256M")))
    assert solver.solve().result == "draw"
    with pytest.raises(MemoryError):
        Table.build(linesum.Game(board="4x4"), "t", memory="64 KiB")
    with pytest.raises(ValueError, match="512M"):
        Solver(memory="plenty")


@pytest.mark.parametrize(
    "write",
    [
        lambda **force: Solver().prove(path="out", **force),
        lambda **force: Table.build("tictactoe", "out", **force),
        lambda **force: Table.build("tictactoe", "table").export("out", **force),
        lambda **force: Table.build("tictactoe", "table").export("out", format="jsonl", **force),
    ],
)
def test_only_force_replaces_a_file_of_another_kind(write, tmp_path):
    (tmp_path / "out").write_text("my notes\n")
    with pytest.raises(FileExistsError):
        write()
    assert (tmp_path / "out").read_text() == "my notes\n"
    write(force=True)
    assert (tmp_path / "out").read_bytes() != b"my notes\n"
    write()


def test_an_unknown_position_has_estimates():
    game = {"game": "gomoku", "after": "c3 m13 m3 c13"}
    for limit in (0, 0.03, 0.1):
        answer = linesum.solve(**game, time_limit=limit)
        first, chances = answer.candidates[0], answer.estimate
        assert (answer.result, answer.best, first.line[0]) == ("unknown", None, first)
        assert first.chance == pytest.approx(chances.x + chances.draw / 2)
    hint = Opponent(thinking_time=0.05).hint(**game)
    assert (hint.proven, hint.candidates[0]) == (False, hint)
    assert linesum.solve("x../.../...").candidates is None


def test_a_review_says_where_the_game_was_decided():
    review = linesum.review("b2 b1 a1 c3")
    swing = review.swings[0]
    assert (review.decided_at, swing.side, swing.from_, swing.to) == (2, "o", 2, 2)
    assert review.start.result == "draw"
