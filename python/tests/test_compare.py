"""Python's functions as strategies, and the example that audits agents."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kinrow

PROJECT = Path(__file__).parents[2]
GAME = kinrow.Game("3x3")


def negamax(position):
    if end := GAME.outcome(position):
        return 0 if end == "draw" else -1
    return max(-negamax(GAME.play(position, cell)) for cell in GAME.legal_moves(position))


def test_functions_are_timed_beside_ours(tmp_path):
    def searching(position):
        return kinrow.search(GAME, position, strategy="alphabeta")

    options = {"ply": 4, "sample": 10, "repeats": 1}
    rows = kinrow.compare(GAME, [negamax, searching, "alphabeta", "pns", "mcts"], **options)
    by_name = {row["strategy"]: row for row in rows}
    assert all(row["solved"] == 10 for row in rows) and len(rows) == 5
    assert by_name["searching"]["nodes"] == by_name["alphabeta"]["nodes"] > 10
    assert [by_name[name]["proved"] for name in ["negamax", "searching"]] == ["values", "distances"]
    kinrow.compare(GAME, {"=mine": negamax}, out=tmp_path / "c.csv", **options)
    lines = (tmp_path / "c.csv").read_text().splitlines()
    assert lines[0].split(",")[1:] == list(rows[0]) and lines[2].startswith("3x3k3,'=mine,ok")


@pytest.mark.parametrize(
    ("result", "complaint"),
    [
        ("win", "auto says draw in 9, but <lambda> says win"),
        ((0, 8), "draw in 8"),
        (0.5, "is no result"),
        (None, "is no result"),
    ],
)
def test_their_answers_are_checked(result, complaint):
    with pytest.raises(ValueError, match=complaint):
        kinrow.compare(GAME, lambda position: result)


def test_their_exceptions_pass_through():
    with pytest.raises(ZeroDivisionError):
        kinrow.compare(GAME, lambda position: 1 / 0)


def test_the_example_prints_what_its_page_shows(tmp_path):
    example, page = PROJECT / "examples/audit.py", (PROJECT / "docs/auditing.md").read_text()
    ran = subprocess.run(
        [sys.executable, example], cwd=tmp_path, check=True, capture_output=True, text=True
    )
    shown = "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL))
    # The last digits of a fit depend on the machine.
    number = r"\d+(?:\.\d+)?(?:e-\d+)?"
    assert re.sub(number, "", ran.stdout) == re.sub(number, "", shown)
    found, wanted = ([float(it) for it in re.findall(number, text)] for text in (ran.stdout, shown))
    assert found == pytest.approx(wanted, rel=0.01)
    assert all("<svg" in (tmp_path / name).read_text() for name in ["network.html", "models.html"])
    source = example.read_text()
    audit = next(it for it in ast.parse(source).body if isinstance(it, ast.FunctionDef))
    code = ast.get_source_segment(source, audit)
    assert code in page and code.count("\n") < 19
