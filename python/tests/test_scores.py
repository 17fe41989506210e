"""Scores of agents, policies and tables, and the data that they are trained on."""

import io
import json
import subprocess
import sys
from functools import cache, reduce

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import kinrow

BOOK = kinrow.Book.of_game("3x3")


def quirky(boards):
    """Unequal weights, which differ from board to board."""
    return 1.0 + (np.arange(9) + 3 * np.abs(boards @ np.arange(9))[:, None]) % 5


def test_hard_samples_are_hard():
    hard = kinrow.sample("3x4k3", 300, value="win", distance="5-", best_moves=1, balance="distance")
    assert (hard.value == 1).all() and (hard.optimal.sum(axis=1) == 1).all()
    assert set(hard.distance) >= {5, 7} and hard.distance.min() == 5
    assert (kinrow.sample("3x3k3-misere", 20, zugzwangs=True).value < 1).all()


def test_lists_are_lists_to_readers_of_parquet():
    text, lists = io.BytesIO(), io.BytesIO()
    options = dict(tags=True, history=True, zugzwangs=True)
    kinrow.export("3x3k3-misere", text, format="jsonl", lists=True, **options)
    kinrow.export("3x3k3-misere", lists, format="parquet", lists=True, **options)
    rows = pq.read_table(io.BytesIO(lists.getvalue())).to_pylist()
    assert rows == [json.loads(line) for line in text.getvalue().splitlines()]
    assert rows[-1]["history"] == kinrow.history("3x3k3-misere", rows[-1]["position"])
    unknown = io.BytesIO()
    kinrow.export("8x8k5-misere", unknown, format="parquet", lists=True, ply=0, timeout=0.01)
    assert pq.read_table(io.BytesIO(unknown.getvalue()))["best_moves"].to_pylist() == [None]


def test_an_agent_gets_the_moves_and_answers_in_any_notation():
    def agent(position, cells):
        assert BOOK.probe(position).position == position and len(cells) == 9 - position.count(".")
        assert all(position.replace("/", "")[cell] == "xo"[n % 2] for n, cell in enumerate(cells))
        row, column = divmod(BOOK.probe(position).best_moves[0], 3)
        return f"{'abc'[column]}{3 - row}"

    assert kinrow.score(agent, BOOK, history=True, games=5)["o"]["beatable"] is False
    with pytest.raises(ValueError, match="`pass` is not a move"):
        kinrow.score(lambda position: "pass")


def test_an_agent_that_varies_is_not_called_unbeatable():
    rng = np.random.default_rng(1)
    report = kinrow.score(lambda seen: rng.choice(BOOK.probe(seen).best_moves), BOOK, games=0)
    assert [report[side]["beatable"] for side in "xo"] == [None, None]


def test_a_mistake_has_the_distance_of_each_best_move():
    report = kinrow.score_table(io.StringIO("board,move\nxx./o../..o,5\n"), first_cell=0)
    [mistake] = report["moves"]["worst"]
    assert (mistake["best_moves"], mistake["best_distances"]) == ([2, 4, 7], [1, 3, 3])


def test_a_policys_chances_are_those_of_a_plain_recursion():
    @cache
    def chances(position, side, is_perfect):
        answer, board = BOOK.probe(position), kinrow.to_array("3x3", position)
        if not answer.moves:
            ends = np.array([answer.value == value for value in ("win", "draw", "loss")], float)
            return ends if answer.to_move == side else ends[::-1]
        cells = answer.best_moves if is_perfect and answer.to_move != side else list(answer.moves)
        weights = quirky(board[None])[0, cells] if answer.to_move == side else None
        flat = position.replace("/", "")
        after = [flat[:cell] + answer.to_move + flat[cell + 1 :] for cell in cells]
        return np.average([chances(child, side, is_perfect) for child in after], 0, weights)

    report = kinrow.score_policy(quirky, BOOK)
    for side in "xo":
        for opponent in ("perfect", "random"):
            found = [report[side][f"against_{opponent}"][end] for end in ("win", "draw", "loss")]
            assert found == pytest.approx(chances("." * 9, side, opponent == "perfect"), abs=1e-12)

    every = kinrow.sample(BOOK, 4520, status="ongoing")
    shares = quirky(every.boards) / quirky(every.boards).sum(axis=1, keepdims=True)
    assert report["positions"] == 4520
    assert report["share"] == pytest.approx((shares * every.optimal).sum(axis=1).mean())
    assert report["illegal_share"] == pytest.approx((shares * ~every.legal).sum(axis=1).mean())


@pytest.mark.parametrize(
    ("words", "policy"),
    [
        ("a row for each", lambda boards: np.ones(9)),
        ("each of the 9 cells", lambda boards: np.ones((len(boards), 3))),
        ("softmax", lambda boards: boards - 0.5),
        ("finite", lambda boards: boards * np.nan),
    ],
)
def test_what_is_no_policy_is_refused(words, policy):
    with pytest.raises(ValueError, match=words):
        kinrow.score_policy(policy, BOOK)


def test_a_table_is_scored_as_by_the_command(tmp_path):
    data, table = kinrow.sample(BOOK, 50, status="ongoing"), tmp_path / "answers.parquet"
    boards = [kinrow.to_position("3x3", board) for board in data.boards]
    frame = {"board": boards, "move": data.legal.argmax(axis=1), "policy": list(data.optimal / 1)}
    pd.DataFrame(frame).to_parquet(table)
    report = kinrow.score_table(table, rows=tmp_path / "rows.parquet")
    assert "policy" in report.pop("notes")[-1]
    command = [sys.executable, "-m", "kinrow", "score", table, "--json"]
    assert report == json.loads(subprocess.check_output(command))
    rows = pd.read_parquet(tmp_path / "rows.parquet")
    assert rows.board.tolist() == boards and np.allclose(rows.policy_share, 1)
    assert ((rows.verdict == "optimal") == data.optimal[np.arange(50), frame["move"]]).all()
    with pytest.raises(ValueError, match="`rows` would replace"):
        kinrow.score_table(table, rows=table)


def test_a_policy_can_be_told_the_moves(tmp_path):
    game, asked = kinrow.Game("3x3"), []

    def policy(boards, histories):
        for board, cells in zip(boards, histories, strict=True):
            asked.append(reduce(game.play, cells, game.start))
            assert asked[-1] == kinrow.to_position(game, board)
        return boards == 0

    report = kinrow.score_policy(policy, history=True, out=tmp_path / "policy.html")
    assert len(asked) == report["positions"] == 4520
    assert report["decisive"]["share"] < report["share"]
    assert "Its exact chances" in (tmp_path / "policy.html").read_text()
