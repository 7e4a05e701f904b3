"""Times the package from Python, and checks every answer.

    python speed.py [CONNECT4.jsonl]

The file has a Connect Four position on each line, with its `result` and `plies`. It is solved by
linesum and by `bitbully`, both without a book.
"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import linesum

RUNS = 5


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """The wall time and the CPU time of all threads."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def compare(works: dict[str, Callable[[], object]], show: Callable[[float], str]) -> None:
    """Prints the median times of runs that take turns."""
    runs = [[seconds(work) for work in works.values()] for _ in range(RUNS)]
    for name, times in zip(works, zip(*runs, strict=True), strict=True):
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        print(f"| {name} | {show(wall)} | {show(cpu)} |", flush=True)


def check(is_right: object) -> None:
    if not is_right:
        sys.exit("an answer is wrong")


def reachable() -> list[linesum.Position]:
    positions = [linesum.Position()]
    seen = set(positions)
    for position in positions:
        children = [child for child in map(position.after, position.moves) if child not in seen]
        seen.update(children)
        positions += children
    return positions


def tic_tac_toe() -> None:
    positions, solver = reachable(), linesum.Solver()
    counts = linesum.stats().positions
    won = counts.by_result if counts else None
    assert won is not None
    boards = np.stack([position.to_numpy() for position in positions])

    def labelling(name: str, copies: int) -> None:
        batch = np.random.default_rng(1).permutation(np.repeat(boards, copies, axis=0))
        work = {name: lambda: check(np.sum(linesum.label(batch).result == 1) == won.x * copies)}
        compare({**work}, lambda time: f"{len(batch) / time:,.0f} a second")

    labelling("`label`, each position of 3x3 60 times", 60)
    labelling("`label`, each position of 3x3 once", 1)

    def solve_each(items: list[Any], **options: Any) -> None:  # noqa: ANN401
        check(sum(solver.solve(item, **options).result == "x" for item in items) == won.x)

    texts = list(map(str, positions))
    compare(
        {
            "`solve` with a kept solver, a `Position` of 3x3": lambda: solve_each(positions),
            "the same, from text": lambda: solve_each(texts),
            "the same, from text and with `all_moves`": lambda: solve_each(texts, all_moves=True),
        },
        lambda time: f"{time / len(positions) * 1e6:.0f} µs",
    )

    best = {position: solver.solve(position).best for position in positions}

    def audit(player: Callable[[linesum.Position], Any], is_perfect: bool) -> None:
        report = linesum.audit(player)
        check(report.complete and (report.blunders == 0) == is_perfect)

    compare(
        {
            "`audit` on 3x3, a perfect function": lambda: audit(best.get, True),
            "`audit` on 3x3, the first free cell": lambda: audit(lambda p: p.moves[0], False),
        },
        lambda time: f"{time * 1e3:.0f} ms",
    )


def connect_four(path: Path) -> None:
    import bitbully

    cases = [json.loads(line) for line in path.read_text().splitlines()]
    positions = [linesum.Position(c["position"], game="connect4", turn=c["turn"]) for c in cases]
    signs = [{"x": 1, "o": -1, "draw": 0}[case["result"]] for case in cases]
    plies = [case["plies"] for case in cases]
    boards = np.stack([position.to_numpy() for position in positions])
    # Its boards are lists of columns from the bottom, with 1 for X and 2 for O.
    peer_boards = [bitbully.Board((board[::-1].T % 3).tolist()) for board in boards]

    def solve_each(threads: int | None) -> None:
        solver = linesum.Solver(threads=threads, books=False)
        answers = [solver.solve(position, distance="exact") for position in positions]
        check([(a.result, a.plies) for a in answers] == [(c["result"], c["plies"]) for c in cases])

    def label() -> None:
        labels = linesum.label(
            boards, game="connect4", all_moves=False, solver=linesum.Solver(books=False)
        )
        check(labels.result.tolist() == signs)
        check(np.nan_to_num(labels.plies).tolist() == [distance or 0 for distance in plies])

    def peer() -> None:
        solver = bitbully.BitBully(opening_book=None)
        for board, position, sign, distance in zip(
            peer_boards, positions, signs, plies, strict=True
        ):
            score = solver.mtdf(board)
            check(np.sign(score) == (sign if position.turn == "x" else -sign))
            check(distance in (None, solver.score_to_moves_left(score, board)))

    compare(
        {
            f"{len(cases):,} Connect Four positions, `label`": label,
            "the same, `solve` on every core": lambda: solve_each(None),
            "the same, `solve` on one thread": lambda: solve_each(1),
            "the same, `bitbully`, which has one thread": peer,
        },
        lambda time: f"{time:.2f} s",
    )


if __name__ == "__main__":
    print("| Work | By the clock | By CPU time |\n|---|--:|--:|")
    tic_tac_toe()
    for name in sys.argv[1:]:
        connect_four(Path(name))
