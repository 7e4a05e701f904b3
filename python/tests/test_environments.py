"""The adapters in the real environments, whose own rules judge each game."""

import math
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots
from pettingzoo import make

import linesum
from linesum import openspiel, pettingzoo

PERFECT = linesum.Opponent(thinking_time=math.inf)


def least_reward(position):
    """What the side to move can make sure of."""
    return {position.turn: 1, "draw": 0}.get(linesum.solve(position).result, -1)


def quiet_opening(game, stones, seed):
    """The actions of random moves, after none of which the next can win at once."""
    rng, record = random.Random(seed), linesum.Record(game=game)
    while len(record.moves) < stones:
        children = {move: record.position.after(move) for move in record.position.moves}
        quiet = [
            move
            for move, child in children.items()
            if not child.over and not any(child.after(reply).over for reply in child.moves)
        ]
        if quiet:
            record.play(rng.choice(quiet))
        else:
            record = linesum.Record(game=game)
    return [move.cell if move.column is None else move.column for move in record.moves]


@pytest.mark.parametrize("name", ["tic_tac_toe", "misere(game=tic_tac_toe())"])
@pytest.mark.parametrize("player", [0, 1])
def test_the_bot_loses_no_line_of_tic_tac_toe(name, player):
    bot, rewards, seen = openspiel.Bot(PERFECT), set(), set()

    def walk(state):
        if state.is_terminal():
            rewards.add(state.returns()[player])
        elif str(state) not in seen:
            seen.add(str(state))
            is_bots = state.current_player() == player
            for action in [bot.step(state)] if is_bots else state.legal_actions():
                walk(state.child(action))

    walk(pyspiel.load_game(name).new_initial_state())
    assert rewards == {0, 1}


@pytest.mark.parametrize(
    ("name", "stones"),
    [
        ("mnk(m=4,n=3,k=3)", 0),
        ("mnk(m=3,n=5,k=3)", 1),
        ("mnk(m=5,n=4,k=4)", 10),
        ("connect_four(rows=4,columns=5,x_in_row=3)", 1),
        ("connect_four", 20),
    ],
)
def test_the_bot_gets_what_its_position_is_worth(name, stones):
    game, owed = pyspiel.load_game(name), set()
    for seed in range(8):
        state = game.new_initial_state()
        for action in quiet_opening(openspiel.game_of(game), stones + seed % 2, seed):
            state.apply_action(action)
        player, least = state.current_player(), least_reward(openspiel.position_of(state))
        rival = linesum.Opponent("hard", seed=seed) if seed < 4 else PERFECT
        bots = [openspiel.Bot(PERFECT if seat == player else rival) for seat in (0, 1)]
        reward = evaluate_bots.evaluate_bots(state, bots, np.random.default_rng(seed))[player]
        assert reward == least if rival is PERFECT else reward >= least
        owed.add(least)
    assert max(owed) >= 0


@pytest.mark.parametrize(
    "name",
    [
        "mnk",
        "mnk(m=12,n=3,k=3)",
        "connect_four",
        "gomoku",
        "gomoku(size=6,connect=4,wrap=true)",
        "gomoku(size=5,connect=3,anti=true)",
        "gomoku(size=4,dims=3,connect=4)",
        "gomoku(size=4,dims=3,connect=3,wrap=true)",
        "misere(game=gomoku(size=4,connect=3))",
    ],
)
def test_a_state_and_its_position_have_the_same_moves_and_the_same_end(name):
    rng, state = random.Random(1), pyspiel.load_game(name).new_initial_state()
    while not state.is_terminal():
        moves = openspiel.position_of(state).moves
        assert sorted(m.cell if m.column is None else m.column for m in moves) == (
            state.legal_actions()
        )
        state.apply_action(rng.choice(state.legal_actions()))
    winner = {1: "x", -1: "o", 0: "draw"}[state.returns()[0]]
    assert openspiel.position_of(state).outcome == winner


@pytest.mark.parametrize(
    ("name", "game", "stones", "games"),
    [("tictactoe-v3", "tictactoe", 0, 24), ("connect_four-v3", "connect4", 22, 8)],
)
def test_the_agent_gets_what_its_position_is_worth(name, game, stones, games):
    env, agent, owed = make("aec", f"classic/{name}"), pettingzoo.Agent(PERFECT), set()
    for seed in range(games):
        env.reset()
        for action in quiet_opening(game, stones + seed % 2, seed):
            env.step(action)
        own, least = env.agent_selection, least_reward(pettingzoo.position_of(env.last()[0]))
        level = ("easy", "medium", "hard", "perfect")[seed // 2 % 4]
        rival = pettingzoo.Agent(linesum.Opponent(level, seed=seed))
        rewards = {}
        for seat in env.agent_iter():
            observation, rewards[seat], *_ = env.last()
            env.step((agent if seat == own else rival)(observation))
        assert rewards[own] >= least
        owed.add(least)
    assert max(owed) >= 0


@pytest.mark.parametrize("actions", [[0, 0], [0, 1, 0]])
def test_the_agent_has_no_move_after_an_illegal_one(actions):
    env, agent = make("aec", "classic/tictactoe-v3"), pettingzoo.Agent()
    env.reset()
    for action in actions:
        env.step(action)
    if len(actions) == 2:
        assert agent(env.last()[0]) is None
    for _ in env.agent_iter():
        assert agent(*env.last()) is None
        env.step(None)
    assert not env.agents


def test_other_games_and_observations_are_refused():
    with pytest.raises(ValueError, match="not chess"):
        openspiel.Bot().step(pyspiel.load_game("chess").new_initial_state())
    with pytest.raises(ValueError, match="shape"):
        pettingzoo.Agent()({"observation": np.zeros((8, 8, 111))})
    env = make("aec", "classic/tictactoe-v3")
    env.reset()
    env.step(0)
    with pytest.raises(ValueError, match="not to move"):
        pettingzoo.Agent()(env.observe("player_1"))
