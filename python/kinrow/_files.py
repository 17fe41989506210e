"""Data sets as files: kinrow's own, and labels for those of others."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, Literal

from kinrow import _kinrow
from kinrow._arguments import (
    Balance,
    CellOrder,
    Effort,
    MoveStyle,
    Names,
    Numbers,
    RowsFrom,
    choice,
    natural,
    notation,
    seed_of,
    table_hints,
)
from kinrow._book import Book, Source, book_of, is_own_game

Out = str | os.PathLike[str] | BinaryIO
"""A path, or a binary file such as `io.BytesIO`."""

FILTERS = {"ply", "value", "distance", "best_moves", "zugzwangs", "status", "tactic", "balance"}
EXTRAS = {"tags", "history", "cells", "moves"}
CLASHES = {
    "games": FILTERS | EXTRAS | {"canonical", "edges", "strategy"},
    "edges": EXTRAS | {"split", "strategy"},
    "strategy": FILTERS | EXTRAS | {"split", "sample"},
}
NEEDS = {
    "balance": "sample",
    "x_plays": "games",
    "o_plays": "games",
    "split_seed": "split",
    "smallest": "strategy",
}


@dataclass(frozen=True)
class Written:
    """The rows of an export, and how many of them the time limit left `unknown`."""

    rows: int
    unknown: int


@dataclass(frozen=True)
class Labelled:
    """All rows, and those that lack labels. `notes` say how the table was read, and what failed."""

    rows: int
    invalid: int
    unreachable: int
    unknown: int
    notes: tuple[str, ...]


def export(
    source: Source,
    out: Out,
    *,
    format: Literal["csv", "jsonl", "parquet", "dot"] | None = None,
    canonical: bool = False,
    ply: Numbers | None = None,
    value: Names | None = None,
    distance: Numbers | None = None,
    best_moves: Numbers | None = None,
    zugzwangs: bool = False,
    status: Names | None = None,
    tactic: Names | None = None,
    sample: int | None = None,
    balance: Balance | None = None,
    moves: bool = False,
    cells: bool = False,
    tags: bool = False,
    history: bool = False,
    lists: bool = False,
    split: Sequence[float] | None = None,
    seed: int = 0,
    split_seed: int | None = None,
    games: bool = False,
    x_plays: str | None = None,
    o_plays: str | None = None,
    edges: bool = False,
    strategy: Literal["x", "o"] | None = None,
    smallest: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Written:
    """Writes what `kinrow export` writes with the flags of these names."""
    check_together(locals())
    chosen = choice(None if sample is None else natural("sample", sample), locals())
    rows: dict[str, object] = dict(games=games, x_plays=x_plays, o_plays=o_plays, edges=edges)
    rows |= dict(strategy=strategy, smallest=smallest)
    extras = extra_columns(
        split,
        seed_of(seed, split_seed),
        moves=moves,
        cells=cells,
        tags=tags,
        history=history,
        lists=lists,
    )
    book, effort = book_of(source), Effort.of(timeout, threads, memory)
    check_out(out, source, book)
    return Written(*_kinrow.export(book._native, (out, format), rows, chosen, extras, effort))


def label(
    table: str | os.PathLike[str] | IO[Any],
    out: Out,
    source: Source | None = None,
    *,
    format: Literal["csv", "jsonl", "parquet"] | None = None,
    columns: int | str | Iterable[int | str] | None = None,
    board_pattern: str | None = None,
    marks: str | Iterable[int | str] | None = None,
    cell_order: CellOrder | None = None,
    to_move: str | None = None,
    every_position: bool = False,
    move_style: MoveStyle | None = None,
    first_cell: Literal[0, 1] | None = None,
    rows_from: RowsFrom | None = None,
    moves: bool = False,
    cells: bool = False,
    tags: bool = False,
    history: bool = False,
    lists: bool = False,
    split: Sequence[float] | None = None,
    seed: int = 0,
    split_seed: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Labelled:
    """Writes what `kinrow label` writes, for a path or an open file. The game is 3x3 by default."""
    check_together(locals())
    boards = table_hints(columns, board_pattern, marks, cell_order, to_move, every_position)
    hints = (boards, notation(move_style, first_cell, rows_from))
    extras = extra_columns(
        split,
        seed_of(seed, split_seed),
        moves=moves,
        cells=cells,
        tags=tags,
        history=history,
        lists=lists,
    )
    book, effort = None if source is None else book_of(source), Effort.of(timeout, threads, memory)
    check_out(out, source, book, table)
    native = None if book is None else book._native
    counts, notes = _kinrow.label(
        native, path_or_bytes(table), (out, format), hints, extras, effort
    )
    rows, invalid, unreachable, unknown = counts
    return Labelled(rows, invalid, unreachable, unknown, tuple(notes))


def check_together(arguments: dict[str, object]) -> None:
    """Refuses an argument that would be ignored."""
    given = {name for name, value in arguments.items() if value is not None and value is not False}
    for name in sorted(given):
        if clashes := sorted(CLASHES.get(name, set()) & given):
            raise ValueError(f"`{name}` cannot be used with `{clashes[0]}`; drop one")
        if NEEDS.get(name, name) not in given:
            raise ValueError(f"`{name}` needs `{NEEDS[name]}`")


def extra_columns(
    split: Sequence[float] | None, split_seed: int, **flags: bool
) -> dict[str, object]:
    shares = None if split is None else [float(share) for share in split]
    return dict(flags, split=shares, split_seed=split_seed)


def check_out(
    out: Out,
    source: Source | None,
    book: Book | None,
    table: Out | IO[Any] | None = None,
    keyword: str = "out",
) -> None:
    if not isinstance(out, str | os.PathLike) and not hasattr(out, "write"):
        raise TypeError(f"`{keyword}` must be a path, or a binary file such as io.BytesIO")
    game_file = source if isinstance(source, str | os.PathLike) and is_own_game(source) else None
    inputs = {identity(table), identity(book._path if book else None), identity(game_file)} - {None}
    if identity(out) in inputs:
        raise ValueError(f"`{keyword}` would replace one of the inputs; name another file")


def identity(file: Out | IO[Any] | None) -> tuple[int, int] | None:
    """What all names of a file share with the file when open. None if it is on no disk."""
    if file is None:
        return None
    try:
        found = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def path_or_bytes(table: str | os.PathLike[str] | IO[Any]) -> str | os.PathLike[str] | bytes:
    if isinstance(table, str | os.PathLike):
        return table
    if not hasattr(table, "read"):
        raise TypeError("`table` must be a path, or a file such as io.StringIO(frame.to_csv())")
    content: str | bytes = table.read()
    return content.encode() if isinstance(content, str) else content
