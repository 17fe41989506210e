"""Data frames and Parquet files come back with their own columns as they were."""

import datetime
import decimal
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import kinrow

BOARDS = ["xo./.x./...", None, "xx./oo./...", "# no board", ".../.../..."] * 3 + [
    "x../.../..."
] * 40
VALUES = ["loss", "", "win", "", "draw"] * 3 + ["draw"] * 40


def of_pandas():
    numbers = np.arange(len(BOARDS))
    columns = {
        "board": BOARDS,
        "value": pd.array([None, *numbers[1:]], "Int16"),
        "when": pd.Timestamp("2020-01-01", tz="Europe/Paris") + pd.to_timedelta(numbers, "D"),
        "kind": pd.Categorical(numbers % 2 == 0, ordered=True).rename_categories(["b", "a"]),
        "weight": numbers.astype("float32") / 3,
    }
    return pd.DataFrame(columns).set_axis(pd.Index([f"r{n // 2}" for n in numbers], name="row"))


def test_pandas_keeps_its_index_and_types():
    frame = of_pandas()
    frame[7] = [1, "a"] * 27 + [{}]
    labelled = kinrow.label(frame, source="3x3", actions=True)
    own = labelled.iloc[:, -6:].rename(columns={"input_value": "value"})
    pd.testing.assert_frame_equal(own, frame)
    assert labelled["value"].fillna("").tolist() == VALUES
    assert labelled["distance"].dtype == "Int32" and labelled["action_2"].iloc[2] == 1
    with pytest.raises(ValueError, match="source='3x3'"):
        kinrow.label(frame, "3x3")


def test_polars_and_arrow_give_their_own_kind():
    frame = pl.from_pandas(of_pandas()).with_columns(span=pl.duration(days=2))
    for given in [frame, frame.to_arrow()]:
        labelled = kinrow.label(given)
        assert type(labelled) is type(given)
        labelled = pl.DataFrame(labelled)
        assert labelled["value"].fill_null("").to_list() == VALUES
        own = labelled[:, -6:].rename({"input_value": "value"})
        assert own.equals(frame) and own.schema == frame.schema


def test_frames_are_scored():
    rows = {
        "board": ["xx./oo./...", "xo./.x./..."] * 2,
        "move": [2, 8, 6, 2],
        "model": list("aabb"),
    }
    for frame in [pd.DataFrame(rows), pl.DataFrame(rows), pa.table(rows)]:
        groups = kinrow.score_table(frame, by="model", first_cell=0)["groups"]
        assert [groups[name]["moves"]["right"] for name in "ab"] == [2, 1]


def test_parquet_to_parquet_keeps_the_types(tmp_path):
    count = len(BOARDS)
    more = {
        "price": [decimal.Decimal("1.50"), None, decimal.Decimal("-2.25"), None, None] * 11,
        "day": [datetime.date(2020, 2, 29)] * count,
        "image": [bytes([255, n]) for n in range(count)],
        "nested": [None, {"a": [], "b": True}, {"a": [1, None], "b": None}, None, None] * 11,
    }
    given = pa.Table.from_pandas(of_pandas().assign(**more))
    pq.write_table(given, tmp_path / "in.parquet", row_group_size=7)
    kinrow.label(tmp_path / "in.parquet", tmp_path / "out.parquet")
    labelled = pd.read_parquet(tmp_path / "out.parquet")
    assert labelled["value"].fillna("").tolist() == VALUES
    own = labelled.iloc[:, -9:].rename(columns={"input_value": "value"})
    wanted = pd.read_parquet(tmp_path / "in.parquet")
    assert wanted["kind"].cat.ordered and not own["kind"].cat.ordered
    own["kind"] = own["kind"].cat.reorder_categories(["b", "a"], ordered=True)
    pd.testing.assert_frame_equal(own, wanted)
    assert pq.read_schema(tmp_path / "out.parquet").metadata[b"kinrow.game"] == b"3x3k3"


def test_the_types_that_only_arrow_has_are_kept_too(tmp_path):
    given = pl.DataFrame({"board": ["x../.../...", "xo./.x./..."], "n": [5, None]}).with_columns(
        kind=pl.Series(["b", "a"], dtype=pl.Categorical),
        level=pl.Series(["low", None], dtype=pl.Enum(["high", "low"])),
        took=pl.col("n").cast(pl.Duration("ms")),
        pair=pl.Series([[1, 2], [3, 4]], dtype=pl.Array(pl.UInt8, 2)),
    )
    given.write_parquet(tmp_path / "in.parquet")
    out, options = tmp_path / "out.parquet", dict(actions=True, lists=True, tags=True)
    kinrow.label(tmp_path / "in.parquet", out, **options)
    labelled = pl.read_parquet(out)
    assert labelled[given.columns].schema == given.schema and labelled[given.columns].equals(given)
    kinrow.label(io.StringIO(given[["board"]].write_csv()), tmp_path / "plain.parquet", **options)
    ours = pq.read_table(tmp_path / "plain.parquet").drop_columns("board")
    assert pq.read_table(out).select(ours.column_names).equals(ours)
    assert labelled[ours.column_names].equals(pl.from_arrow(ours))


def test_many_rows_stay_in_step(tmp_path):
    boards = kinrow.sample("3x3", 3000, status="ongoing").boards
    rows = {"board": list(boards), "note": [f"{n} " * 2000 for n in range(3000)]}
    pq.write_table(pa.table(rows), tmp_path / "in.parquet", row_group_size=1100)
    kinrow.label(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert pq.ParquetFile(tmp_path / "out.parquet").num_row_groups > 1
    table = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert np.array_equal(kinrow.to_array("3x3", table["position"]), table["board"])
    assert table["note"] == rows["note"]
