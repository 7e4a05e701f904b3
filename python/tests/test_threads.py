"""Each script runs in a process of its own, where a crash or a hang fails only its test."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import _thread, math, os, threading, time
import numpy as np
import linesum
HOPELESS = {"board": "19x19", "k": 6, "rules": "misere gravity"}
solver = linesum.Solver()
"""


def run(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    "work",
    [
        "solver.solve(**HOPELESS)",
        "solver.prove(path='never.proof', **HOPELESS)",
        "linesum.label(np.zeros((1, 19, 19)), **HOPELESS)",
        "linesum.review('a19', solver=solver, **HOPELESS)",
        "linesum.Opponent(thinking_time=math.inf, solver=solver).reply(**HOPELESS)",
        "linesum.audit(lambda p: p.moves[0], grading_time=math.inf, solver=solver, **HOPELESS)",
        "linesum.audit(lambda p: [time.sleep(0.01) for _ in iter(int, 1)], solver=solver)",
    ],
)
def test_endless_work_releases_the_gil_and_stops_on_ctrl_c(work):
    # The timer needs the GIL to send the signal.
    assert run(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            threading.Timer(0.2, _thread.interrupt_main).start()
            {work}
        except KeyboardInterrupt:
            print(solver.solve(board="5x5", k=4).result)
    """) == ["draw"]


def test_a_small_stack_is_enough():
    assert run("""
        def work():
            print(linesum.solve(board="5x5", k=4).result)
            print(linesum.solve(board="8x8", k=5, rules="misere", time_limit=0.2).stopped)
            print(linesum.solve(time_limit=0.2, **HOPELESS).stopped)
            print(linesum.audit(linesum.Opponent(), "x../.o./...").blunders)
            solver.prove(board="5x5", k=4, path="5x5.proof")
            print(linesum.Table("5x5.proof").lookup().result)
        threading.stack_size(128 * 1024)
        threading.Thread(target=work).start()
    """) == ["draw", "True", "True", "0", "draw"]


def test_threads_can_share_a_solver():
    assert (
        run("""
        from concurrent.futures import ThreadPoolExecutor
        solve = lambda board: solver.solve(board=board, k=4).result
        print(*ThreadPoolExecutor(4).map(solve, ["5x4", "6x5"] * 3))
    """)
        == ["draw", "x"] * 3
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_a_solver_works_after_a_fork():
    assert run("""
        solver.solve(board="12x12", k=3)
        if os.fork() == 0:
            print(solver.solve(board="12x12", k=3, after="e5 a1").result, flush=True)
            os._exit(0)
        os.wait()
    """) == ["x"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_forked_children_can_share_a_table():
    # Children that shared the file's offset would read each other's blocks.
    assert (
        run("""
        game = linesum.Game(board="4x3", k=3)
        table = linesum.Table.build(game, "4x3.table")
        boards = linesum.random_positions(20, range(10), game=game)
        expected = [solver.solve(board, game=game).result for board in boards]
        children = []
        for _ in range(4):
            children.append(os.fork())
            if children[-1] == 0:
                # This reads every block from the file again.
                for _ in range(300):
                    table.info()
                os._exit([table.lookup(board).result for board in boards] != expected)
        print(*(os.waitpid(child, 0)[1] for child in children))
    """)
        == ["0"] * 4
    )
