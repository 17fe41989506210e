"""Data sets as files: kinrow's own, and labels for those of others."""

import io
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
from kinrow._frames import Frame, as_parquet, library_of, with_labels

Out = str | os.PathLike[str] | BinaryIO
"""A path, or a binary file such as `io.BytesIO`."""

FILTERS = {"ply", "value", "distance", "best_moves", "zugzwangs", "status", "tactic", "balance"}
EXTRAS = {"tags", "history", "cells", "moves", "actions"}
PROMPTS = {"prompts", "template"}
CLASHES = {
    "games": FILTERS | EXTRAS | PROMPTS | {"canonical", "edges", "strategy", "from_play"},
    "edges": EXTRAS | PROMPTS | {"split", "strategy"},
    "strategy": FILTERS | EXTRAS | PROMPTS | {"split", "sample"},
}
NEEDS = {
    "balance": ["sample", "size"],
    "from_play": ["sample", "size"],
    "x_plays": ["games", "from_play"],
    "o_plays": ["games", "from_play"],
    "split_seed": ["split"],
    "smallest": ["strategy"],
}
NEEDLESS = {"out", "threads", "memory"}
"""They change no byte of a file."""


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
    format: Literal["csv", "jsonl", "parquet", "npz", "dot"] | None = None,
    canonical: bool = False,
    ply: Numbers | None = None,
    value: Names | None = None,
    distance: Numbers | None = None,
    best_moves: Numbers | None = None,
    zugzwangs: bool = False,
    status: Names | None = None,
    tactic: Names | None = None,
    sample: int | None = None,
    from_play: bool = False,
    balance: Balance | None = None,
    moves: bool = False,
    actions: bool = False,
    cells: bool = False,
    tags: bool = False,
    history: bool = False,
    lists: bool = False,
    split: Sequence[float] | None = None,
    seed: int = 0,
    split_seed: int | None = None,
    prompts: bool = False,
    template: str | None = None,
    games: bool = False,
    x_plays: str | None = None,
    o_plays: str | None = None,
    edges: bool = False,
    strategy: Literal["x", "o"] | None = None,
    smallest: bool = False,
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Written:
    """Writes what `kinrow export` writes with the flags of these names. `template` is a text."""
    given = dict(locals())
    check_together(given)
    chosen = choice(None if sample is None else natural("sample", sample), given)
    rows: dict[str, object] = dict(games=games, edges=edges, strategy=strategy, smallest=smallest)
    rows |= dict(prompts=prompts, template=template)
    extras = extra_columns("export", given)
    book, effort = book_of(source), Effort.of(timeout, threads, memory, value_only)
    check_out(out, source, book)
    return Written(*_kinrow.export(book._native, (out, format), rows, chosen, extras, effort))


def label(
    table: str | os.PathLike[str] | IO[Any] | Frame,
    out: Out | None = None,
    source: Source | None = None,
    *,
    format: Literal["csv", "jsonl", "parquet", "npz"] | None = None,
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
    actions: bool = False,
    cells: bool = False,
    tags: bool = False,
    history: bool = False,
    lists: bool = False,
    split: Sequence[float] | None = None,
    seed: int = 0,
    split_seed: int | None = None,
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Labelled | Frame:
    """Writes what `kinrow label` writes, for a path, an open file or a data frame.

    Without `out`, a frame of pandas or Polars or an Arrow table gives one of its kind, with its own
    index and types. The game is 3x3 by default.
    """
    given = dict(locals())
    check_together(given)
    is_frame, in_memory = library_of(table) is not None, io.BytesIO()
    if out is None and not is_frame:
        raise TypeError("`out` is needed, unless `table` is a data frame")
    if is_frame and source is None and isinstance(out, str) and names_a_game(out):
        raise ValueError(f"`out` is the name of a game; pass `source={out!r}`")
    boards = table_hints(columns, board_pattern, marks, cell_order, to_move, every_position)
    hints = (boards, notation(move_style, first_cell, rows_from))
    book = None if source is None else book_of(source)
    check_out(out or in_memory, source, book, table)
    counts, notes = _kinrow.label(
        None if book is None else book._native,
        path_or_bytes(table),
        (in_memory, "parquet") if out is None else (out, format),
        hints,
        extra_columns("label", given),
        Effort.of(timeout, threads, memory, value_only),
    )
    rows, invalid, unreachable, unknown = counts
    if out is None:
        return with_labels(table, in_memory.getvalue())
    return Labelled(rows, invalid, unreachable, unknown, tuple(notes))


def names_a_game(text: str) -> bool:
    try:
        _kinrow.describe(text)
    except (OSError, ValueError):
        return False
    return True


def check_together(arguments: dict[str, object]) -> None:
    """Refuses an argument that would be ignored."""
    given = {name for name, value in arguments.items() if value is not None and value is not False}
    for name in sorted(given):
        if clashes := sorted(CLASHES.get(name, set()) & given):
            raise ValueError(f"`{name}` cannot be used with `{clashes[0]}`; drop one")
        if given.isdisjoint(NEEDS.get(name, [name])):
            needed = " or ".join(f"`{it}`" for it in NEEDS[name] if it in arguments)
            raise ValueError(f"`{name}` needs {needed}")


def extra_columns(function: str, given: dict[str, Any]) -> dict[str, object]:
    """By the arguments that the `function` was `given`."""

    def spell(value: object) -> str:
        plain = os.fspath(value) if isinstance(value, os.PathLike) else value
        is_plain = isinstance(plain, str | int | float | list | tuple | range)
        return repr(plain) if is_plain else f"<{type(value).__name__}>"

    named = {name: it for name, it in given.items() if it is not None and it is not False}
    arguments = [f"{name}={spell(it)}" for name, it in named.items() if name not in NEEDLESS]
    return dict(
        {name: bool(given[name]) for name in EXTRAS | {"lists"}},
        split=None if given["split"] is None else [float(share) for share in given["split"]],
        split_seed=seed_of(given["seed"], given["split_seed"]),
        seed=natural("seed", given["seed"]),
        call=f"kinrow.{function}({', '.join(arguments)})",
    )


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
    if file is None or library_of(file) is not None:
        return None
    try:
        found = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def path_or_bytes(table: str | os.PathLike[str] | IO[Any]) -> str | os.PathLike[str] | bytes:
    if isinstance(table, str | os.PathLike):
        return table
    if library_of(table) is not None:
        return as_parquet(table)
    if not hasattr(table, "read"):
        raise TypeError(
            "`table` must be a path, an open file, or a frame of pandas, Polars or Arrow"
        )
    content: str | bytes = table.read()
    return content.encode() if isinstance(content, str) else content
