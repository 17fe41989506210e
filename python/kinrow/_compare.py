"""Solvers side by side: ours, Python's functions, and other programs."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from kinrow import _kinrow
from kinrow._arguments import listed, natural, seconds, size_in_bytes, thread_count
from kinrow._games import GameLike

Solver = Callable[[str], object]
"""From a position to its result for the side to move."""

COLUMNS = (
    *("strategy", "status", "positions", "solved", "nodes", "probes", "hits"),
    *("memory_bytes", "seconds", "repeats", "proved"),
)

USUAL_TIMEOUT = 10.0


def compare(
    game: GameLike,
    strategies: str | Solver | Iterable[str | Solver] | Mapping[str, Solver] = (),
    *,
    programs: str | Mapping[str, str] | None = None,
    protocol: Literal["lines", "pons"] = "lines",
    positions: Iterable[str] | None = None,
    all: bool = False,
    ply: int | None = None,
    sample: int = 100,
    seed: int = 0,
    repeats: int = 3,
    timeout: float | None = None,
    position_timeout: float | None = None,
    value_only: bool = False,
    out: str | PathLike[str] | None = None,
    rows: str | PathLike[str] | None = None,
    memory: int | str | None = None,
    threads: int = 1,
) -> list[dict[str, Any]]:
    """The rows of the table that `kinrow compare` writes. Results that differ are a `ValueError`.

    A strategy is a name of ours, or a function from a position to its result for the side to move:
    `"win"` or 1 and so on, a pair of that and the distance, or a `Solution`, which has nodes too.
    Your own solvers are checked against `auto`, unless you name any of ours.
    """
    if (positions is not None) + bool(all) + (ply is not None) > 1:
        raise ValueError("give only one of `positions`, `all` and `ply`")
    if rows is not None and out is None:
        raise ValueError("`rows` needs `out`")
    commands = {programs: programs} if isinstance(programs, str) else dict(programs or {})
    ours, functions = sorted_out(strategies)
    ours = ours or (["auto"] if functions or commands else _kinrow.strategies())
    numbered = [(name, number) for number, (name, _) in enumerate(functions)]

    def call(number: int, position: str) -> tuple[str, int]:
        return in_words(functions[number][1](position))

    options = {
        "strategies": [(name, name) for name in ours] + numbered,
        "programs": list(commands.items()),
        "protocol": protocol,
        "positions": [positions]
        if isinstance(positions, str)
        else positions
        if positions is None
        else list(positions),
        "all": bool(all),
        "ply": None if ply is None else natural("ply", ply),
        "sample": natural("sample", sample),
        "seed": natural("seed", seed),
        "repeats": natural("repeats", repeats),
        "timeout": seconds(timeout) or (USUAL_TIMEOUT if position_timeout is None else None),
        "position_timeout": seconds(position_timeout),
        "value_only": bool(value_only),
        "out": out,
        "rows": rows,
        "memory": size_in_bytes(memory),
        "threads": thread_count(threads),
    }
    return [dict(zip(COLUMNS, row, strict=True)) for row in _kinrow.compare(game, options, call)]


def sorted_out(
    strategies: str | Solver | Iterable[str | Solver] | Mapping[str, Solver],
) -> tuple[list[str], list[tuple[str, Solver]]]:
    """Our names, and the functions with theirs."""
    if isinstance(strategies, str):
        return listed(strategies), []
    if isinstance(strategies, Mapping):
        named: list[tuple[str, str | Solver]] = list(strategies.items())
    else:
        given = [strategies] if callable(strategies) else strategies
        named = [(getattr(it, "__name__", type(it).__name__), it) for it in given]
    if not all(isinstance(it, str) or callable(it) for _, it in named):
        raise TypeError("a strategy must be a name such as 'auto', or a function of a position")
    return [it for _, it in named if isinstance(it, str)], [
        (name, it) for name, it in named if callable(it)
    ]


def in_words(result: object) -> tuple[str, int]:
    """A function's result as a program would print it, and its nodes."""
    if hasattr(result, "value") and hasattr(result, "distance"):
        parts: tuple[object, ...] = (result.value, result.distance)
    else:
        parts = result if isinstance(result, tuple) else (result,)
    whole = [int(it) if isinstance(it, float) and it.is_integer() else it for it in parts]
    return " ".join(str(it) for it in whole if it is not None), getattr(result, "nodes", 0)
