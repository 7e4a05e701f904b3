"""`lean/check` accepts linesum's proofs and refuses forged ones. LINESUM names the program."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parent / "tests" / "samples"
LINESUM = os.environ.get("LINESUM", "linesum")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def linesum(*arguments):
    done = run(LINESUM, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def solve(*arguments):
    options = ["--distance", "off", "--threads", "1", "--memory", "1G", "--json"]
    return json.loads(linesum("solve", *options, *arguments))["result"]


def export(proof):
    return [json.loads(row) for row in linesum("table", "export", proof).splitlines()]


def sample(name):
    return export(SAMPLES / f"{name}.proof")


def prove(*arguments):
    """The rows of a fresh proof."""
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof"
        solve(*arguments, "--proof", proof)
        return export(proof)


def is_true(claim):
    """Whether linesum's search agrees with a claim."""
    game = ["-b", claim["board"], "-k", str(claim["k"]), *(f"--{rule}" for rule in claim["rules"])]
    return solve(*game, "--turn", claim["turn"], claim["position"]) == claim["result"]


def check(rows):
    text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    return run(HERE / "check", "-", input=text)


def of_type(rows, kind):
    return [row for row in rows if row["type"] == kind]


def put(rows, mark, *cells):
    """Changes cells of a flat board in the claim and its steps, but not in the trees."""
    for row in rows:
        if "position" in row:
            board = [list(rank) for rank in row["position"].split("/")]
            for cell in cells:
                board[int(cell[1:]) - 1][ord(cell[0]) - ord("a")] = mark
            row["position"] = "/".join("".join(rank) for rank in board)
    return rows


def unfinished_position(rng, game, width, height, stones):
    marks = list("xo" * (stones // 2) + "." * (width * height - stones))
    for _ in range(1000):
        rng.shuffle(marks)
        ranks = (marks[start : start + width] for start in range(0, len(marks), width))
        position = "/".join("".join(rank) for rank in ranks)
        done = run(LINESUM, "solve", *game, "--distance", "off", "--json", position)
        if done.returncode == 0 and not json.loads(done.stdout)["over"]:
            return position
    raise AssertionError(done.stderr)


class Case(unittest.TestCase):
    def assert_proven(self, done, claim):
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(claim, done.stdout)

    def assert_refused(self, done, reason):
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, reason)

    def assert_false_and_refused(self, rows, reason):
        self.assertFalse(is_true(rows[0]))
        self.assert_refused(check(rows), reason)


class TrueProofs(Case):
    def test_qubic(self):
        self.assert_proven(
            run(HERE / "check", HERE.parent / "data" / "qubic.proof"),
            "on 4x4x4, with 4 in a row, from the empty board with X to move, X wins.",
        )

    def test_fresh_wins(self):
        for board, k in [("4x3", "3"), ("6x5", "4"), ("9x9", "4"), ("3x3x3", "3")]:
            with self.subTest(board):
                self.assert_proven(check(prove("-b", board, "-k", k)), "X wins")

    def test_fresh_draws(self):
        for board, k in [("3x3", "3"), ("5x5", "4"), ("7x7", "5")]:
            with self.subTest(board):
                self.assert_proven(check(prove("-b", board, "-k", k)), "neither side")

    def test_stored_proofs_of_each_version(self):
        for name, claim in [
            ("v1-5x5-k4", "neither side"),
            ("v1-6x5-k4", "X wins"),
            ("v2-5x5-k4-parts", "neither side"),
            ("v2-9x9-k4", "X wins"),
        ]:
            with self.subTest(name):
                self.assert_proven(run(HERE / "check", SAMPLES / f"{name}.proof"), claim)

    def test_random_positions_have_one_result(self):
        """Lean's game and linesum's are written apart, so this compares them too."""
        rng, results = random.Random(1), set()
        words = {"x": "X wins", "o": "O wins", "draw": "neither side"}
        for width, height, k, stones in [(5, 4, 3, 4), (5, 5, 4, 8), (9, 8, 5, 44)] * 3:
            for rules in [[], ["--exact"]]:
                game = ["-b", f"{width}x{height}", "-k", str(k), *rules, "--turn", rng.choice("xo")]
                position = unfinished_position(rng, game, width, height, stones)
                with self.subTest(game=game, position=position):
                    rows = prove(*game, position)
                    result = rows[0]["result"]
                    results.add(result)
                    self.assert_proven(check(rows), words[result])
                    rows[0]["result"] = rng.choice(sorted(words.keys() - {result}))
                    self.assert_refused(check(rows), "not proven")
        self.assertEqual(results, words.keys())


class ForgedClaims(Case):
    def test_a_draw_called_a_win(self):
        rows = prove("-b", "3x3")
        rows[0]["result"] = "x"
        self.assert_false_and_refused(rows, "nothing shows that our move")

    def test_holding_called_winning(self):
        rows = prove("-b", "4x4")
        rows[0]["result"] = "x"
        for row in rows:
            row["aim"] = "win"
        self.assert_false_and_refused(rows, "stopping their lines does not win")

    def test_another_k(self):
        for board, k, forged in [("6x5", "4", 5), ("4x4", "4", 3)]:
            rows = prove("-b", board, "-k", k)
            rows[0]["k"] = forged
            self.assert_false_and_refused(rows, "not proven: (at|in shield)")

    def test_an_overline_called_exactly_k(self):
        rows = prove("-k", "3", "--turn", "x", "xx.x/oo.o")
        self.assert_proven(check(rows), "X wins")
        rows[0]["rules"] = ["exact"]
        self.assert_false_and_refused(rows, "nothing shows that our move c1")


class ForgedSteps(Case):
    def test_a_missing_step(self):
        rows = sample("v1-6x5-k4")
        self.assert_refused(check(rows[:-1]), "nothing shows that our move")

    def test_a_missing_answer(self):
        rows = sample("v1-6x5-k4")
        rows[1]["moves"] = []
        self.assert_refused(check(rows), "has no answer")

    def test_an_answer_on_their_stone(self):
        rows = sample("v1-6x5-k4")
        rows[1]["moves"][0][1] = rows[1]["moves"][0][0]
        self.assert_refused(check(rows), "is on a cell that is taken")

    def test_a_missing_part(self):
        rows = sample("v2-5x5-k4-parts")
        rows = [row for row in rows if row.get("in_part") != rows[-1]["in_part"]]
        self.assert_refused(check(rows), "has no step for it")

    def test_live_lines_called_dead(self):
        rows = sample("v1-5x5-k4")
        of_type(rows, "answers")[0]["type"] = "dead"
        self.assert_refused(check(rows), "a line is not stopped")

    def test_pairs_that_share_a_cell(self):
        rows = sample("v1-5x5-k4")
        covers = (row["cover"] for row in of_type(rows, "covered"))
        pairs = next(cover["pairs"] for cover in covers if len(cover["pairs"]) > 1)
        pairs.append([pairs[0][0], pairs[1][0]])
        self.assert_refused(check(rows), "share a cell")

    def test_a_shield_without_its_replies(self):
        rows = sample("v1-5x5-k4")
        for shield in of_type(rows, "shield"):
            shield["replies"] = []
        self.assert_refused(check(rows), "the potential is too high")

    def test_a_shield_that_rests_on_itself(self):
        rows = sample("v1-5x5-k4")
        shield = next(row for row in of_type(rows, "shield") if row["replies"])
        shield["replies"][0]["cover"] = {"pairs": [], "shields": [shield["id"]]}
        self.assert_refused(check(rows), f"shield {shield['id']} is missing")


class FalseZones(Case):
    """Each forgery uses a true tree against stones that its zone does not bear."""

    def setUp(self):
        """X has two open threes, and O is to move. Of O's stones only e8 and f8 share a line."""
        x, o = ["d1", "e1", "f1", "b4", "b5", "b6"], ["e8", "f8", "h4", "a9"]
        start = {"position": "/".join(["." * 9] * 9), "turn": "o"}
        claim = {"board": "9x9", "k": 5, "rules": [], "result": "x", "opening": None}
        step = {"aim": "win", "moves": [], "sequences": [], "trees": [0, 1]}
        self.rows = [{"type": "claim", **start, **claim}, {"type": "answers", **start, **step}]
        put(put(self.rows, "x", *x), "o", *o)
        # Each tree makes one of the threes an open four.
        for number, move in enumerate(["c1", "b3"]):
            tree = {"ours": x, "theirs": o, "tokens": [{"kept": False, "move": move}]}
            self.rows.append({"type": "tree", "id": number, **tree})

    def test_a_stone_outside_the_zone_is_borne(self):
        self.assert_proven(check(put(self.rows, "o", "h5")), "X wins")

    def test_a_stone_that_is_near(self):
        # The first tree threatens g1, so it answers nothing, and the second cannot answer b2.
        self.assert_refused(check(put(self.rows, "o", "g1")), "the move b2 has no answer")

    def test_two_stones_that_are_far(self):
        # With d8, O's move makes an open four.
        self.assert_false_and_refused(put(self.rows, "o", "d8"), "has no answer")

    def test_three_extra_stones(self):
        # These two are not even far, but O's move is a third, and again makes an open four.
        self.assert_false_and_refused(put(self.rows, "o", "h5", "h6"), "has no answer")

    def test_a_missing_stone_of_ours(self):
        self.assert_refused(check(put(self.rows, ".", "b5")), "has no answer")

    def test_a_general_branch_for_a_move_that_is_near(self):
        rows = sample("v2-9x9-k4")
        tokens = of_type(rows, "tree")[0]["tokens"]
        first_reply = next(i for i, token in enumerate(tokens) if "reply" in token)
        self.assertIn("pass", tokens[:first_reply])
        tokens[first_reply:] = ["end"]
        self.assert_refused(check(rows), "in tree 0, a move inside the tree has no answer")

    def test_a_position_that_was_never_won(self):
        of_type(self.rows, "tree")[0]["tokens"] = ["seen"]
        self.assert_refused(check(self.rows), "a position that it has not won")


class NotCovered(Case):
    def test_each_other_rule_is_named(self):
        for rule in ["gravity", "misere", "torus"]:
            rows = prove("-b", "3x3", f"--{rule}")
            self.assert_refused(check(rows), f"the rule {rule} is not covered")
        rows[0]["rules"] = ["caro", "exact", "renju"]
        self.assert_refused(check(rows), "the rules caro and renju are not covered")

    def test_another_step_is_named(self):
        rows = prove("-b", "3x3")
        rows[1]["type"] = "follow-up"
        self.assert_refused(check(rows), "the step follow-up is not covered")

    def test_files_that_are_no_proofs(self):
        for file, reason in [
            (SAMPLES / "v1-3x3.table", "this is not a proof"),
            (SAMPLES / "game-v1.json", "is not a linesum table, proof"),
            (SAMPLES / "missing", "is not a file"),
        ]:
            self.assert_refused(run(HERE / "check", file), reason)


if __name__ == "__main__":
    unittest.main()
