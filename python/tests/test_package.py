"""The installed package, checked against its own command."""

import csv
import io
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import kinrow

COMMAND = Path(sys.executable).with_name("kinrow")
SIGNS = {"win": 1, "draw": 0, "loss": -1, "": kinrow.ILLEGAL}


def export(*args):
    text = subprocess.run([COMMAND, "export", *args], check=True, capture_output=True, text=True)
    return list(csv.DictReader(io.StringIO(text.stdout)))


def test_analysing_and_probing(tmp_path):
    analysis = kinrow.analyze("3x3", tmp_path, threads=2, memory="1G")
    assert (analysis.winner, analysis.positions, analysis.games) == ("draw", 5478, 255168)
    answer = analysis.book().probe("XO-|-X-|---")
    assert (answer.position, answer.value, answer.distance) == ("xo./.x./...", "loss", 4)
    assert answer.moves[8] == ("loss", 4)
    assert analysis.book().probe("xx./.o./...").best_moves == [2]
    assert kinrow.sample(tmp_path, 10, ply="0-1").distance.sum() == 9 + 9 * 8


@pytest.mark.parametrize("game", ["3x3", "2x4k3", "4x4k3", "2x2x3k3", "3x4k3-gravity"])
def test_samples_and_batches_equal_the_export(game):
    rows = export(game, "--sample", "1100", "--seed", "3", "--split", "80,10,10", "--moves")
    book = kinrow.Book.of_game(game)
    samples = kinrow.sample(book, 1100, seed=3)
    cells = range(samples.boards.shape[1])
    assert [kinrow.to_position(game, b) for b in samples.boards] == [r["position"] for r in rows]
    assert (kinrow.to_array(game, [r["position"] for r in rows]) == samples.boards).all()
    assert samples.split.tolist() == [r["split"] for r in rows]
    assert samples.move_values.tolist() == [[SIGNS[r[f"value_{c}"]] for c in cells] for r in rows]
    best = [" ".join(map(str, np.flatnonzero(mask))) for mask in samples.optimal]
    assert best == [r["best_moves"] for r in rows]
    batch = book.probe_batch(samples.boards.astype(float), threads=3)
    assert batch.value.tolist() == samples.value.tolist() == [SIGNS[r["value"]] for r in rows]
    assert batch.distance.tolist() == [int(r["distance"]) for r in rows]


def test_planes_are_the_movers_and_the_opponents():
    own, other = kinrow.planes("3x3", kinrow.to_array("3x3", "xo./.x./..."))
    assert (np.flatnonzero(own).tolist(), np.flatnonzero(other).tolist()) == ([1], [0, 4])


def test_symmetries_turn_boards_and_their_labels_together():
    book = kinrow.Book.of_game("3x3")
    samples = kinrow.sample(book, 200, status="ongoing", ply=range(2, 8))
    assert len(kinrow.symmetries("3x3")) == 8
    for g in range(8):
        boards = kinrow.transform("3x3", samples.boards, g)
        turned = book.probe_moves(boards.reshape(-1, 3, 3))
        assert (turned.move_distances == kinrow.transform("3x3", samples.move_distances, g)).all()
        assert (kinrow.planes("3x3", boards) == kinrow.transform("3x3", samples.planes, g)).all()
        moves = kinrow.transform_moves("3x3", samples.optimal.argmax(axis=1), g)
        assert turned.optimal[np.arange(200), moves].all()


def test_a_function_is_scored_as_an_agent():
    book = kinrow.Book.of_game("3x3")
    perfect = kinrow.score(lambda position: np.int64(book.probe(position).best_moves[0]), book)
    assert (perfect["x"]["beatable"], perfect["o"]["beatable"]) == (False, False)
    assert perfect["x"]["against_perfect"] == {"wins": 0, "draws": 100, "losses": 0, "unknown": 0}
    assert kinrow.score(lambda position: position.replace("/", "").index("."))["o"]["beatable"]
    with pytest.raises(ZeroDivisionError):
        kinrow.score(lambda position: 1 // 0)
    with pytest.raises(ValueError, match="illegal"):
        kinrow.score(lambda position: 0)


def test_errors_are_ordinary_exceptions(tmp_path):
    book = kinrow.Book.of_game("3x3")
    for error, words, call in [
        (ValueError, "not a game", lambda: kinrow.analyze("3y3")),
        (MemoryError, "6x6k4", lambda: kinrow.analyze("6x6k4", tmp_path)),
        (FileNotFoundError, "none", lambda: kinrow.Book(tmp_path / "none")),
        (OSError, "not a kinrow book", lambda: kinrow.Book(__file__)),
        (ValueError, "after a win", lambda: book.probe("xxx/oo./..o")),
        (ValueError, "board 0: .* counts", lambda: book.probe_batch([[1] * 9])),
        (ValueError, "cells must", lambda: book.probe_batch(np.full((1, 9), 2, np.int8))),
        (ValueError, "cells must", lambda: book.probe_batch([[257] + [0] * 8])),
        (ValueError, "shape", lambda: book.probe_batch([[0] * 8])),
        (ValueError, "threads", lambda: kinrow.sample(book, 5, threads=0)),
        (ValueError, "only 5,478", lambda: kinrow.sample(book, 6000)),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert book.probe_moves(np.zeros((0, 9))).optimal.shape == (0, 9)


@pytest.mark.parametrize("method", ["probe", "probe_batch"])
def test_ctrl_c_ends_an_endless_search(method):
    book, board = kinrow.Book.of_game("8x8k5-misere"), "." * 64
    # The timer's thread can run only if the search has let go of the interpreter lock.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        book.probe(board) if method == "probe" else book.probe_batch([[0] * 64])
