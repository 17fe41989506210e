"""The players and scorers, inside the real PettingZoo and OpenSpiel."""

import random

import numpy as np
import pettingzoo
import pyspiel
import pytest
from open_spiel.python.algorithms import expected_game_score, minimax
from open_spiel.python.policy import UniformRandomPolicy

import kinrow.openspiel
import kinrow.pettingzoo


def environment(name):
    return pettingzoo.make("aec", f"classic/{name}-v3")


def rewards_of(env, *players):
    env.reset()
    rewards = {}
    for name in env.agent_iter():
        observation, rewards[name], is_over, *_ = env.last()
        env.step(None if is_over else players[env.possible_agents.index(name)](observation))
    return [rewards[name] for name in env.possible_agents]


def lowest(observation):
    return observation["action_mask"].argmax()


@pytest.mark.parametrize(("name", "value"), [("tictactoe", 0), ("connect_four", 1)])
def test_pettingzoos_rewards_are_those_of_perfect_play(name, value):
    env, chance = environment(name), random.Random(1)
    perfect = kinrow.pettingzoo.PerfectPlayer(env, seed=1)

    def careless(observation):
        return chance.choice(np.flatnonzero(observation["action_mask"]))

    assert rewards_of(env, perfect, perfect) == [value, -value]
    assert all(rewards_of(env, perfect, careless)[0] >= value for _ in range(5))
    assert rewards_of(env, lowest, perfect) == [-1, 1]
    with pytest.raises(ValueError, match="not to move"):
        env.reset()
        perfect(env.observe(env.possible_agents[1]))


def test_nothing_beats_the_perfect_player_of_tictactoe():
    env = environment("tictactoe")
    report = kinrow.pettingzoo.score(kinrow.pettingzoo.PerfectPlayer(env), env, games=5)
    assert (report["x"]["beatable"], report["o"]["beatable"]) == (False, False)
    assert report["moves"]["share"] == 1


@pytest.mark.parametrize(("name", "actions"), [("tictactoe", 9), ("connect_four", 7)])
def test_a_losing_game_loses_in_pettingzoo(name, actions):
    env = environment(name)
    cells = kinrow.pettingzoo.score(lowest, env, games=0)["x"]["losing_game"]
    replies = iter(cell % actions for cell in cells[1::2])
    assert rewards_of(env, lowest, lambda observation: next(replies)) == [-1, 1]


@pytest.mark.parametrize("name", ["tictactoe", "connect_four"])
def test_a_policy_sees_what_pettingzoo_shows(name):
    env, batches = environment(name), []

    def policy(observations):
        batches.append(observations)
        return np.eye(env.action_space(env.possible_agents[0]).n)[
            observations["action_mask"].argmax(axis=1)
        ]

    report = kinrow.pettingzoo.score_policy(policy, env, games=1, timeout=0.01)
    assert report["x"]["exact"] == (name == "tictactoe") and report["illegal_share"] == 0
    # As O it has met this perfect first move.
    seen = {
        (board.tobytes(), mask.tobytes())
        for batch in batches
        for board, mask in zip(batch["observation"], batch["action_mask"], strict=True)
    }
    env.reset()
    env.step(3)
    shown = env.observe(env.agent_selection)
    assert (shown["observation"].tobytes(), shown["action_mask"].tobytes()) in seen


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("tic_tac_toe", 1),
        ("mnk(m=4,n=3,k=3)", 3),
        ("connect_four(rows=3,columns=4,x_in_row=3)", 2),
        ("connect_four", 30),
    ],
)
def test_the_bot_gets_the_value_of_openspiels_own_search(name, opening):
    game, chance = pyspiel.load_game(name), random.Random(2)
    bot, played = kinrow.openspiel.PerfectBot(game, seed=0), 0
    while played < 10:
        state = game.new_initial_state()
        while not state.is_terminal() and state.move_number() < opening:
            state.apply_action(chance.choice(state.legal_actions()))
        if not state.is_terminal():
            value, _ = minimax.alpha_beta_search(game, state)
            mover, played = state.current_player(), played + 1
            assert pyspiel.evaluate_bots(state, [bot, bot], 0)[mover] == value


def test_openspiels_bots_are_scored():
    game = pyspiel.load_game("mnk(m=4,n=2,k=3)")
    report = kinrow.openspiel.score(kinrow.openspiel.PerfectBot(game), game, games=5)
    assert report["moves"]["share"] == 1 and report["x"]["beatable"] is False
    game = pyspiel.load_game("connect_four(rows=3,columns=4,x_in_row=3)")
    bots = [pyspiel.make_uniform_random_bot(side, 0) for side in (0, 1)]
    report = kinrow.openspiel.score(bots, game, games=20)
    state = game.new_initial_state()
    for cell in report["x"]["losing_game"]:
        state.apply_action(cell % 4)
    assert state.returns() == [-1, 1] and not report["consistent"]
    with pytest.raises(ValueError, match="not kuhn_poker"):
        kinrow.openspiel.PerfectBot(pyspiel.load_game("kuhn_poker"))


def test_a_policys_chances_give_openspiels_expected_score():
    class Leftish:
        def action_probabilities(self, state, player=None):
            weights = {action: 1 / (1 + action) for action in state.legal_actions()}
            return {action: weight / sum(weights.values()) for action, weight in weights.items()}

        __call__ = action_probabilities

    game = pyspiel.load_game("connect_four(rows=3,columns=3,x_in_row=3)")
    chances = kinrow.openspiel.score_policy(Leftish(), game)["o"]["against_random"]
    policies = [UniformRandomPolicy(game), Leftish()]
    expected = expected_game_score.policy_value(game.new_initial_state(), policies)[1]
    assert chances["win"] - chances["loss"] == pytest.approx(expected, abs=1e-12)


def test_the_players_can_be_weaker():
    env, game = environment("tictactoe"), pyspiel.load_game("tic_tac_toe")
    perfect = kinrow.pettingzoo.PerfectPlayer(env)
    for plays, ends in [("depth:2", {0, -1}), ("depth:9", {0}), ("mistakes:1", {-1})]:
        weak = kinrow.pettingzoo.PerfectPlayer(env, plays=plays, seed=1)
        assert {rewards_of(env, perfect, weak)[1] for _ in range(20)} == ends
        bots = [
            kinrow.openspiel.PerfectBot(game),
            kinrow.openspiel.PerfectBot(game, plays=plays, seed=1),
        ]
        assert {
            pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)[1] for _ in range(20)
        } == ends
    with pytest.raises(ValueError, match="depth:N"):
        kinrow.openspiel.PerfectBot(game, plays="best")
