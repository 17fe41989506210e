"""The usual data libraries read exports with the right types and no options, and the reverse."""

import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import kinrow

READERS = {
    "csv": [pd.read_csv, pl.read_csv],
    "jsonl": [lambda path: pd.read_json(path, lines=True), pl.read_ndjson],
    "parquet": [pd.read_parquet, pl.read_parquet],
}


def run(*args):
    command = [sys.executable, "-m", "kinrow", *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("extension", READERS)
@pytest.mark.parametrize("which", [["3x4k3"], ["3x4k3", "--sample", "3000"]])
@pytest.mark.filterwarnings("error")
def test_types(tmp_path, extension, which):
    path = tmp_path / f"rows.{extension}"
    run("export", *which, "--moves", "--cells", "--split", "8,1,1", "--out", path)
    from_pandas, from_polars = (read(path) for read in READERS[extension])
    tables = [pl.from_pandas(from_pandas), from_polars, duckdb.sql(f"from '{path}'").pl()]
    for table in tables:
        assert table.height == (111973 if len(which) == 1 else 3000)
        for name in ["position", "to_move", "status", "value", "best_moves", "split", "value_3"]:
            assert table[name].dtype == pl.String, name
        for name in ["ply", "distance", "class_size", "cell_11"]:
            # DuckDB gives JSON's signed numbers 128 bits, which reach Polars as decimals.
            assert table[name].dtype.is_integer() or table[name].dtype == pl.Decimal(38, 0), name
        assert table["distance_3"].dtype.is_numeric()
        assert table["best_moves"].fill_null("").equals(tables[0]["best_moves"].fill_null(""))


def test_their_parquet_files_can_be_labelled(tmp_path):
    rows = {"board": [[1, -1, 0, 0, 1, 0, 0, 0, 0]], "weight": [0.5]}
    pd.DataFrame(rows).to_parquet(tmp_path / "pandas.parquet")
    pl.DataFrame(rows).write_parquet(tmp_path / "polars.parquet")
    for path in tmp_path.iterdir():
        row = run("label", path).splitlines()[1]
        assert row.startswith("xo./.x./...,3,o,ongoing,loss,4,") and row.endswith(",0.5")


OUTPUTS = [
    ["export", "3x3", "--tags", "--history", "--moves", "--actions"],
    [
        "export",
        "3x4k3-gravity",
        "--sample",
        "500",
        "--from-play",
        "--prompts",
        "--value-only",
        "--actions",
    ],
    ["export", "3x3", "--games", "--sample", "500"],
    ["export", "3x3", "--edges"],
    ["export", "3x3", "--strategy", "o"],
    ["export", "3x3k3-misere", "--zugzwangs"],
]


def as_text(table):
    """CSV cannot tell an empty list from none, nor pandas a whole number from a float."""
    numbers = [name for name in table.columns if table[name].dtype.is_numeric()]
    return table.cast(dict.fromkeys(numbers, pl.Int64)).cast(pl.String).fill_null("")


@pytest.mark.parametrize("args", OUTPUTS, ids=" ".join)
def test_every_reader_finds_the_same_rows_in_every_format(tmp_path, args):
    tables = []
    for extension, (by_pandas, by_polars) in READERS.items():
        path = tmp_path / f"rows.{extension}"
        run(*args, "--out", path)
        tables += [
            pl.from_pandas(by_pandas(path)),
            by_polars(path),
            duckdb.sql(f"from '{path}'").pl(),
        ]
    for table in tables:
        # Polars shuffles the keys of a JSON object that has many.
        in_order = table[tables[-1].columns]
        assert table.height > 10 and as_text(in_order).equals(as_text(tables[-1]))


def test_an_empty_list_is_empty_and_not_null(tmp_path):
    for extension in ["jsonl", "parquet"]:
        run("export", "3x3", "--ply", "0", "--tags", "--out", path := tmp_path / f"a.{extension}")
        assert READERS[extension][1](path)["winning_moves"].to_list() == [""]


def test_npz_has_the_arrays_of_a_sample_and_both_formats_say_how_they_were_made(tmp_path):
    args = ["export", "4x4k3-gravity", "--sample", "9000", "--seed", "7", "--from-play"]
    args += ["--moves", "--cells", "--actions", "--split", "80,10,10"]
    for extension in ["npz", "parquet"]:
        run(*args, "--threads=2", "--out", tmp_path / f"rows.{extension}")
    arrays, wanted = (
        np.load(tmp_path / "rows.npz"),
        kinrow.sample("4x4k3-gravity", 9000, seed=7, from_play=True),
    )
    for name in ["boards", "value", "distance", "move_values", "actions", "split"]:
        assert np.array_equal(arrays[name], getattr(wanted, name)), name
    table = pq.read_table(tmp_path / "rows.parquet")
    assert arrays["position"].tolist() == table["position"].to_pylist()
    assert table["action_0"].type == "int8" and arrays["actions"].dtype == np.int8
    origin = {
        "game": "4x4k3-gravity",
        "command": " ".join(["kinrow", *args]),
        "seed": "7",
        "version": kinrow.__version__,
    }
    for key, text in origin.items():
        assert (
            arrays[f"kinrow.{key}"]
            == table.schema.metadata[f"kinrow.{key}".encode()].decode()
            == text
        )
    assert run("label", tmp_path / "rows.npz", "--game", "4x4k3-gravity").count("\n") == 9001
    kinrow.export("3x3", tmp_path / "none.npz", ply=0, status="drawn", actions=True)
    empty = np.load(tmp_path / "none.npz")
    assert empty["actions"].shape == (0, 9) and "ply=0" in str(empty["kinrow.command"])


def test_npz_tells_an_unknown_action_from_an_illegal_one(tmp_path):
    file, flags = tmp_path / "rows.npz", ["--actions", "--timeout", "0.01"]
    run("export", "8x8k5-misere", "--ply", "1", "--sample", "1", *flags, "--out", file)
    assert sorted(np.load(file)["actions"][0]) == [kinrow.UNKNOWN] * 63 + [kinrow.ILLEGAL]
