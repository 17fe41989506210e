"""Boards of more than 64 cells."""

import io

import numpy as np
import pandas as pd
import pytest

import kinrow

FOUR = "h8a1i8a3j8a5k8a7"


def test_search_and_probe():
    assert kinrow.search("gomoku", "h8a1i9a15j8o1", value_only=True).value == "win"
    answer = kinrow.Book.of_game("gomoku").probe(FOUR, timeout=0.01)
    assert (answer.value, answer.distance, answer.moves[116]) == ("win", 1, ("win", 1))


def test_arrays_hold_every_cell_and_long_distances():
    board = kinrow.to_array("gomoku", FOUR)
    assert np.flatnonzero(board == 1).tolist() == [112, 113, 114, 115]
    assert np.flatnonzero(board == -1).tolist() == [120, 150, 180, 210]
    book = kinrow.Book.of_game("gomoku")
    assert book.probe_batch([board]).distance.tolist() == [1]
    assert kinrow.planes("gomoku", board).shape == (2, 15, 15)
    no_lines = kinrow.Book.of_game("15x15k16").probe_batch([board])
    assert (no_lines.value.tolist(), no_lines.distance.tolist()) == ([0], [217])


def test_a_policy_sees_the_whole_board():
    seen = []

    def last_cell(boards):
        seen.extend(boards.reshape(len(boards), -1).tolist())
        return (boards.reshape(len(boards), -1) == 0) * 2.0 ** np.arange(72)

    kinrow.score_policy(last_cell, "8x9k2", games=1, timeout=0.01)
    assert {len(board) for board in seen} == {72} and any(any(board[64:]) for board in seen)


def test_every_position_of_a_record():
    record, out = io.StringIO("(;GM[4]SZ[15];B[hh];W[ii])"), io.BytesIO()
    kinrow.label(record, out, "gomoku", every_position=True, timeout=0.01)
    assert pd.read_csv(io.BytesIO(out.getvalue()))["move"].tolist()[:2] == ["h8", "i7"]


@pytest.mark.parametrize("ask", [kinrow.solve, lambda game: kinrow.sample(game, 5)])
def test_what_cannot_work_is_refused(ask):
    with pytest.raises((ValueError, MemoryError), match="225"):
        ask("gomoku")
