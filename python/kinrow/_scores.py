"""Scores against perfect play: for an agent, a policy, or a table of answers."""

import math
import os
from collections.abc import Callable, Iterable
from typing import IO, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinrow import _kinrow
from kinrow._arguments import (
    CellOrder,
    Effort,
    MoveStyle,
    RowsFrom,
    joined,
    natural,
    notation,
    table_hints,
)
from kinrow._boards import shape_of
from kinrow._book import Source, book_of
from kinrow._files import Out, check_out, path_or_bytes
from kinrow._frames import Frame

Agent = Callable[[str], int | str] | Callable[[str, list[int]], int | str]
Policy = (
    Callable[[NDArray[np.int8]], ArrayLike]
    | Callable[[NDArray[np.int8], list[list[int]]], ArrayLike]
)


def score(
    agent: Agent,
    source: Source = "3x3",
    *,
    history: bool = False,
    move_style: MoveStyle | None = None,
    first_cell: Literal[0, 1] | None = None,
    rows_from: RowsFrom | None = None,
    games: int = 100,
    seed: int = 0,
    max_positions: int = 1_000_000,
    out: str | os.PathLike[str] | None = None,
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """What `kinrow score --agent --json` prints, for a function from a position to a move.

    With `history` the agent also gets the cells played so far. `timeout` is the seconds for which
    kinrow may search a position. The agent has no limit. `out` names a page for the report.
    """
    return _kinrow.score(
        book_of(source)._native,
        agent,
        notation(move_style, first_cell, rows_from),
        trial(games, seed, max_positions, history, out),
        Effort.of(timeout, threads, memory, value_only),
    )


def score_policy(
    policy: Policy,
    source: Source = "3x3",
    *,
    history: bool = False,
    games: int = 1000,
    seed: int = 0,
    max_positions: int = 20_000_000,
    out: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """The weight that a policy puts on moves that keep the value, and its chances on each side.

    `policy` gets boards of shape (N, cells). For each it returns a probability for every cell or,
    under gravity, every column. The chances are exact in a game of at most `max_positions` boards,
    and otherwise come from `games` seeded games against each opponent.

    With `history` it also gets, for each board, the cells of one game that leads there.
    """
    book = book_of(source)
    cells = math.prod(shape_of(book.game))

    def flat(numbers: NDArray[np.int8], histories: list[list[int]]) -> NDArray[np.float64]:
        boards = numbers.reshape(-1, cells)
        arguments: list[Any] = [boards, histories] if history else [boards]
        weights = np.asarray(policy(*arguments), dtype=np.float64)
        if weights.ndim < 2 or len(weights) != len(boards):
            raise ValueError(
                f"the policy gave the shape {weights.shape} for {len(boards)} board(s); "
                "give a row for each"
            )
        return weights.ravel()

    options, effort = (
        trial(games, seed, max_positions, history, out),
        Effort.of(timeout, threads, memory),
    )
    return _kinrow.score_policy(book._native, flat, options, effort)


def score_table(
    table: str | os.PathLike[str] | IO[Any] | Frame,
    source: Source | None = None,
    *,
    rows: Out | None = None,
    move: int | str | Iterable[int | str] | None = None,
    move_pattern: str | None = None,
    by: int | str | None = None,
    value: int | str | None = None,
    policy: int | str | Iterable[int | str] | None = None,
    values_for_x: bool = False,
    values_for_mover: bool = False,
    before_move: bool = False,
    move_style: MoveStyle | None = None,
    first_cell: Literal[0, 1] | None = None,
    rows_from: RowsFrom | None = None,
    columns: int | str | Iterable[int | str] | None = None,
    board_pattern: str | None = None,
    marks: str | Iterable[int | str] | None = None,
    cell_order: CellOrder | None = None,
    to_move: str | None = None,
    every_position: bool = False,
    out: str | os.PathLike[str] | None = None,
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """What `kinrow score --json` prints, with `notes` on how the table was read."""
    if values_for_x and values_for_mover:
        raise ValueError("`values_for_x` cannot be used with `values_for_mover`; drop one")
    book = None if source is None else book_of(source)
    for keyword, file in {"rows": rows, "out": out}.items():
        if file is not None:
            check_out(file, source, book, table, keyword)
    boards = table_hints(columns, board_pattern, marks, cell_order, to_move, every_position)
    answers = {
        "move_column": joined(move),
        "move_pattern": move_pattern,
        "group_column": joined(by),
        "value_column": joined(value),
        "policy_columns": joined(policy),
        "values_for_x": bool(values_for_x),
        "values_for_mover": bool(values_for_mover),
        "before_move": bool(before_move),
    }
    report, notes = _kinrow.score_table(
        None if book is None else book._native,
        path_or_bytes(table),
        (rows, out),
        (boards, answers, notation(move_style, first_cell, rows_from)),
        Effort.of(timeout, threads, memory, value_only),
    )
    return {**report, "notes": notes}


def trial(
    games: int, seed: int, max_positions: int, history: bool, out: str | os.PathLike[str] | None
) -> dict[str, object]:
    numbers = {"games": games, "seed": seed, "max_positions": max_positions}
    return dict(
        {name: natural(name, it) for name, it in numbers.items()}, history=bool(history), out=out
    )
