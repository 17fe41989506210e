"""`export` and `label`, checked against the command."""

import io
import subprocess
import sys

import pandas as pd
import pytest

import kinrow

HARD = "8x8k5-misere"


def command(*args):
    return subprocess.check_output([sys.executable, "-m", "kinrow", *args])


def flags(options):
    for name, value in options.items():
        text = ",".join(map(str, value)) if isinstance(value, tuple | range) else value
        yield "--" + name.replace("_", "-") + ("" if value is True else f"={text}")


@pytest.mark.parametrize(
    "options",
    [
        {},
        dict(canonical=True, ply=range(2, 6), value=("win", "loss"), status="ongoing", tags=True),
        dict(sample=50, balance="ply", seed=3, split=(8, 1, 1), moves=True, cells=True),
        dict(sample=50, split=(1, 1, 1), split_seed=5, format="jsonl"),
        dict(games=True, sample=20, x_plays="perfect", o_plays="mistakes:0.5"),
        dict(sample=30, balance="distance", distance="3-", best_moves=range(1, 3), history=True),
        dict(games=True, sample=20, split=(8, 1, 1), lists=True, format="parquet"),
        dict(edges=True, ply=0, format="parquet"),
        dict(strategy="o", canonical=True, format="dot"),
    ],
)
def test_an_export_is_that_of_the_command(options):
    out = io.BytesIO()
    kinrow.export("3x3", out, **options)
    wanted = command("export", "3x3", *flags(options))
    if options.get("format") == "parquet":
        # Each records the call that made it.
        pd.testing.assert_frame_equal(pd.read_parquet(out), pd.read_parquet(io.BytesIO(wanted)))
    else:
        assert out.getvalue() == wanted


def test_the_extension_gives_the_format(tmp_path):
    assert kinrow.export("3x3", tmp_path / "a.jsonl", canonical=True) == kinrow.Written(765, 0)
    assert len(pd.read_json(tmp_path / "a.jsonl", lines=True)) == 765


def test_labels_are_those_of_the_command(tmp_path):
    table, out = tmp_path / "mine.csv", tmp_path / "out.csv"
    table.write_text("id,board\n1,ab__a____\n2,aaaa_____\n3,what\n4,a________\n5,ab_______\n")
    options = dict(columns="board", marks=("a", "b", "_"), to_move="counts", moves=True)
    labelled = kinrow.label(table, out, **options)
    assert out.read_bytes() == command("label", table, *flags(options))
    assert (labelled.rows, labelled.invalid, labelled.unreachable, labelled.unknown) == (5, 1, 1, 0)
    assert "mine.csv" in labelled.notes[0]


def test_a_data_frame_is_labelled():
    frame, out = pd.DataFrame({"board": ["x.../.o../..../...."], "note": ["é"]}), io.BytesIO()
    kinrow.label(io.StringIO(frame.to_csv(index=False)), out, "4x4k3")
    [row] = pd.read_csv(io.BytesIO(out.getvalue())).itertuples()
    assert (row.value, row.best_moves, row.note) == ("win", "1 4", "é")


def test_a_time_limit_leaves_rows_unknown():
    out = io.BytesIO()
    assert kinrow.export(HARD, out, ply=0, timeout=0.05) == kinrow.Written(1, 1)
    assert kinrow.label(io.BytesIO(out.getvalue()), io.BytesIO(), HARD, timeout=0.05).unknown == 1
    report = kinrow.score(
        lambda position: position.replace("/", "").index("."),
        HARD,
        games=1,
        max_positions=1,
        timeout=0.005,
    )
    assert report["x"]["against_perfect"]["unknown"] == 1


def test_no_input_is_replaced(tmp_path):
    table, folder = tmp_path / "a.csv", kinrow.analyze("3x3", tmp_path / "solved").folder
    table.write_text("board\nx........\n")
    (tmp_path / "link.csv").symlink_to(table)
    with table.open() as file:
        for call in [
            lambda: kinrow.label(table, tmp_path / "link.csv"),
            lambda: kinrow.label(file, table),
            lambda: kinrow.export(folder, folder / "book.kinrow", format="csv"),
        ]:
            with pytest.raises(ValueError, match="would replace"):
                call()
    assert table.read_text() == "board\nx........\n"


def test_no_game_file_or_book_is_replaced(tmp_path):
    game, folder = tmp_path / "g.json", kinrow.analyze("3x3", tmp_path / "solved").folder
    game.write_text('{"board": "2x2", "k": 2}')
    with game.open("ab") as file:
        for out in [game, file]:
            with pytest.raises(ValueError, match="would replace"):
                kinrow.export(game, out, format="csv")
    for out, kind in [(game, "game file"), (folder / "book.kinrow", "book")]:
        with pytest.raises(OSError, match=f"this is a {kind}"):
            kinrow.label(io.StringIO("x........"), out, format="csv")
    assert kinrow.Book(folder).game == "3x3k3" and kinrow.Game.of(game) == "g"


def test_errors_name_keywords(tmp_path):
    out = tmp_path / "a.csv"
    for words, options in [
        ("`games` cannot be used with `ply`", dict(games=True, ply=0)),
        ("`balance` needs `sample`", dict(balance="ply")),
        ("`format`", dict(format="xlsx")),
        ("strategy", dict(format="dot")),
        ("value: `won`", dict(value="won")),
    ]:
        with pytest.raises(ValueError, match=words):
            kinrow.export("3x3", out, **options)
    with pytest.raises(ValueError, match="draw fewer with `sample`"):
        kinrow.export(HARD, out, timeout=0.001)
    with pytest.raises(OSError, match="give the game with `source`"):
        kinrow.label(io.StringIO("a,b\n1,2\n"), out)
    with pytest.raises(TypeError, match="bytes"):
        kinrow.export("3x3", io.StringIO())
    assert list(tmp_path.iterdir()) == []


def test_moves_are_positions_and_labels_follow_the_extension(tmp_path):
    after = ".../.x./o.."
    assert kinrow.to_position("3x3", kinrow.to_array("3x3", "b2 a1")) == after
    kinrow.label(io.StringIO("moves\n5 7\n"), tmp_path / "a.parquet", first_cell=1)
    assert pd.read_parquet(tmp_path / "a.parquet")["position"].tolist() == [after]
    out = io.BytesIO()
    kinrow.label(io.StringIO("o...x...."), out, format="jsonl", cell_order="rows-up")
    assert out.getvalue().startswith(f'{{"position":"{after}"'.encode())
    with pytest.raises(ValueError, match="xlsx"):
        kinrow.label(io.StringIO(after), tmp_path / "a.xlsx")


def test_a_doubt_names_the_keywords_that_settle_it():
    def values(text, **hints):
        out = io.BytesIO()
        kinrow.label(io.StringIO(text), out, **hints)
        return list(pd.read_csv(io.BytesIO(out.getvalue())).value)

    of_mover = "1,1,0,-1,0,0,0,0,-1\n-1,0,0,0,0,0,0,0,0\n"
    with pytest.raises(OSError, match='`marks="1,-1,0"` `to_move="x"` +line 1 is xx./o../..o'):
        values(of_mover)
    assert values(of_mover, marks="1,-1,0", to_move="x") == ["win", "draw"]
    assert values("It is <xo..x....> now", board_pattern="<(.*)>") == ["loss"]

    for_x = "board,prediction\nxo..x....,1\nxo.x.....,1\n"
    with pytest.raises(OSError, match="`values_for_x=True`"):
        kinrow.score_table(io.StringIO(for_x))
    for keyword, right in [("values_for_x", 2), ("values_for_mover", 0)]:
        assert kinrow.score_table(io.StringIO(for_x), **{keyword: True})["values"]["right"] == right
