"""Solving one position, without a book."""

from dataclasses import dataclass
from typing import Literal

from kinrow import _kinrow
from kinrow._arguments import seconds, size_in_bytes, thread_count
from kinrow._book import Value
from kinrow._games import GameLike


@dataclass(frozen=True)
class Solution:
    """For the side to move. `distance` is None unless the search got that far."""

    value: Value | Literal["unknown"]
    distance: int | None
    nodes: int
    distance_at_most: int | None = None
    """The length of a win by threats, where no exact distance was found."""


def search(
    game: GameLike,
    position: str | None = None,
    *,
    strategy: str = "auto",
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Solution:
    """Solves one position, by default the empty board, as the command `kinrow solve` does.

    Python's `solve` is for a whole game, like the command `kinrow analyze`.
    """
    options = {
        "position": position,
        "strategy": strategy,
        "value_only": bool(value_only),
        "timeout": seconds(timeout),
        "memory": size_in_bytes(memory),
        "threads": thread_count(threads),
    }
    return Solution(*_kinrow.search(game, options))
