"""Checks the arguments that several functions share, and shapes them for the native half."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from kinrow import _kinrow

CellOrder = Literal["rows", "rows-up", "columns", "columns-up"]
MoveStyle = Literal["cell", "column", "coordinate"]
RowsFrom = Literal["bottom", "top"]

Numbers = int | str | Iterable[int]
"""One, several, or text such as `2-6` or `9-`."""

Names = str | Iterable[str]
"""One, several, or text such as `win,draw`."""

Balance = Literal["ply", "value", "distance"]


def natural(name: str, number: int) -> int:
    if not 0 <= operator.index(number) < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return int(number)


def thread_count(threads: int | None) -> int | None:
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return threads


def seconds(timeout: float | None) -> float | None:
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be a positive number of seconds, or None, not {timeout}")
    return timeout


def size_in_bytes(memory: int | str | None) -> int | None:
    return None if memory is None else _kinrow.size_in_bytes(str(memory))


def seed_of(seed: int, split_seed: int | None) -> int:
    """That of the split."""
    return natural("seed", seed) if split_seed is None else natural("split_seed", split_seed)


def listed(items: int | str | Iterable[int | str]) -> list[str]:
    if isinstance(items, str):
        return items.split(",")
    return [str(item) for item in (items if isinstance(items, Iterable) else [items])]


def joined(items: int | str | Iterable[int | str] | None) -> str | None:
    return None if items is None else ",".join(listed(items))


def notation(style: str | None, first_cell: int | None, rows_from: str | None) -> dict[str, object]:
    if first_cell not in (None, 0, 1):
        raise ValueError(f"first_cell must be 0 or 1, not {first_cell}")
    return {"move_style": style, "first_cell": first_cell, "rows_from": rows_from}


def table_hints(
    columns: int | str | Iterable[int | str] | None,
    board_pattern: str | None,
    marks: str | Iterable[int | str] | None,
    cell_order: str | None,
    to_move: str | None,
    every_position: bool,
) -> dict[str, object]:
    """Where a table has its boards, and how they are written."""
    return dict(
        columns=joined(columns),
        board_pattern=board_pattern,
        marks=joined(marks),
        cell_order=cell_order,
        to_move=to_move,
        every_position=bool(every_position),
    )


class Effort(NamedTuple):
    """What the answers may take, and need to have."""

    timeout: float | None
    threads: int | None
    memory: int | None
    value_only: bool

    @classmethod
    def of(
        cls,
        timeout: float | None,
        threads: int | None,
        memory: int | str | None,
        value_only: bool = False,
    ) -> "Effort":
        return cls(seconds(timeout), thread_count(threads), size_in_bytes(memory), bool(value_only))


def choice(size: int | None, given: Mapping[str, Any]) -> dict[str, object]:
    """Which positions, by the arguments that a function was `given`."""

    def names(keyword: str) -> list[str]:
        return [] if given[keyword] is None else listed(given[keyword])

    return {
        "size": size,
        "seed": natural("seed", given.get("seed", 0)),
        "balance": given.get("balance"),
        "canonical": bool(given["canonical"]),
        "plies": joined(given["ply"]),
        "values": names("value"),
        "distances": joined(given["distance"]),
        "best_moves": joined(given["best_moves"]),
        "zugzwangs": bool(given["zugzwangs"]),
        "statuses": names("status"),
        "tactics": names("tactic"),
        "from_play": bool(given.get("from_play")),
        "x_plays": given.get("x_plays"),
        "o_plays": given.get("o_plays"),
    }
