"""The replay of a run on more cores."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from many_cores import parse, record, replay  # noqa: E402


def test_tasks_run_side_by_side_and_wait_for_their_own():
    # One second alone; a task of 4, and one of 1 that then waits for two of 2; and 3 alone.
    marks = zip("(|(||)|)", [1, 5, 6, 8, 10, 10, 10, 10], strict=True)
    lines = [f"{mark} {second * 10**9}" for mark, second in marks]
    run = parse(lines, 0, 13 * 10**9)
    assert [replay(run, cores) for cores in [1, 2, 3]] == [13, 9, 8]
    with pytest.raises(ValueError, match="cut short"):
        parse(lines[:-1], 0, 13 * 10**9)


def test_the_command_records_its_tasks():
    kinrow = os.environ.get("KINROW", ROOT / "target/debug/kinrow")
    run = record(kinrow, ["4x4k4", "--engine", "sweep"], 16)
    assert len(run.forks) > 16
    assert sum(run.seconds) < replay(run, 16) < replay(run, 1)
