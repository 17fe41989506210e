"""Solving in memory, tables, plans and searches, checked against the command."""

import csv
import dataclasses
import json
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import kinrow


def printed(*args):
    return json.loads(subprocess.check_output([sys.executable, "-m", "kinrow", *args, "--json"]))


def equals_its_text(field, text):
    if isinstance(field, list):
        return field == [int(cell) for cell in text.split()]
    return field == type(field)(text)


def test_a_game_is_solved_without_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    solved = kinrow.solve("3x3")
    assert (solved.winner, solved.positions, solved.games) == ("draw", 5478, 255168)
    assert solved.book().probe("xo./.x./...").distance == 4
    plies = pd.DataFrame(solved.tables["plies"])
    assert plies.canonical.tolist() == [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]
    assert (plies.dtypes == "int64").all()
    assert list(tmp_path.iterdir()) == []


def test_the_tables_are_the_files(tmp_path):
    solved = kinrow.solve("3x4k3", properties=True, start="x.../..../....")
    written = solved.write(tmp_path / "later")
    analysis = kinrow.analyze("3x4k3", tmp_path / "now", properties=True, start="x.../..../....")
    assert solved.tables == written.tables == analysis.tables
    assert set(solved.tables) == {path.stem for path in analysis.folder.glob("*.csv")}
    for name, records in solved.tables.items():
        rows = list(csv.DictReader((written.folder / f"{name}.csv").read_text().splitlines()))
        for record, row in zip(records, rows, strict=True):
            assert list(record) == list(row)
            assert all(equals_its_text(record[column], row[column]) for column in row), row
        assert pd.DataFrame(records).shape == (len(rows), len(rows[0]))
    exact = {type(row[key]) for row in solved.tables["properties"] for key in list(row)[2:]}
    assert exact == {int}


def test_an_analysis_is_still_the_summary_and_a_folder(tmp_path):
    analysis = kinrow.analyze("3x3", tmp_path)
    assert dataclasses.asdict(analysis) == {**analysis.tables["summary"][0], "folder": tmp_path}
    assert {analysis} == {kinrow.Analysis(*dataclasses.astuple(analysis))}
    assert pickle.loads(pickle.dumps(analysis)).tables == analysis.tables


def test_a_copy_of_a_solved_game_has_its_tables_and_book(tmp_path):
    solved = kinrow.solve("3x3")
    copy = pickle.loads(pickle.dumps(solved))
    assert (copy, copy.tables) == (solved, solved.tables)
    assert copy.book().probe("x........").best_moves == [4]
    with pytest.raises(ValueError, match="a copy cannot write"):
        copy.write(tmp_path)


def test_results_are_not_lost_to_other_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = kinrow.analyze('{"board": "2x3", "k": 3}').folder / "summary.csv"
    summary.chmod(0o600)
    with pytest.raises(OSError, match="another game"):
        kinrow.analyze('{"board": "2x3", "k": 2}')
    with pytest.raises(OSError, match="the whole game"):
        kinrow.analyze('{"board": "2x3", "k": 3}', summary.parent, start="x../...")
    kinrow.analyze('{"board": "2x3", "k": 3}')
    assert summary.stat().st_mode & 0o777 == 0o600


def test_a_plan_is_that_of_the_command():
    plan = kinrow.plan("4x4k4", memory="200M", threads=1, engine="sweep")
    assert plan.pop("shortfall") is None
    assert plan == printed("plan", "4x4k4", "--memory=200M", "--threads=1", "--engine=sweep")
    short = kinrow.plan("4x5k4", memory="10M", properties=True)
    assert not short["fits"]
    assert "10.0 MB" in short["shortfall"] and "--" not in short["shortfall"]


def test_a_search_is_that_of_the_command():
    found = printed("solve", "4x4k3", "x.../.o../..../....", "--strategy", "alphabeta")
    solution = kinrow.search("4x4k3", "x.../.o../..../....", strategy="alphabeta")
    assert dataclasses.astuple(solution) == (
        found["value"],
        found["distance"],
        found["nodes"],
        None,
    )
    assert kinrow.search("8x8k5-misere", timeout=0.05).value == "unknown"


def test_a_probe_with_a_time_limit_has_gaps():
    book = kinrow.Book.of_game("8x8k5")
    answer = book.probe("xxxx...." + "." * 48 + "o.o.o.o.", timeout=0.2)
    assert (answer.value, answer.distance, answer.moves[4]) == ("win", 1, ("win", 1))
    assert 4 in answer.best_moves
    unknown = book.probe("." * 64, timeout=0.05)
    assert (unknown.value, unknown.distance, unknown.best_moves) == ("unknown", None, [])
    assert unknown.moves == dict.fromkeys(range(64))
    small = kinrow.Book.of_game("3x3")
    whole = vars(small.probe("x........")) | {"distance_at_most": None}
    assert vars(small.probe("x........", timeout=60)) == whole


def test_errors_name_keywords(tmp_path):
    (tmp_path / "blocks").mkdir()
    with pytest.raises(OSError, match="another folder with `work`"):
        kinrow.solve("3x3", work=tmp_path)
    for keyword, wrong in [("engine", "fast"), ("threads", -1), ("compression", 0)]:
        with pytest.raises(ValueError, match=keyword):
            kinrow.solve("3x3", **{keyword: wrong})
    for timeout in [0, -1, float("nan")]:
        with pytest.raises(ValueError, match="timeout"):
            kinrow.search("3x3", timeout=timeout)
