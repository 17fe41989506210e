"""What the players and scorers for other libraries' games share."""

import math
import random
from collections.abc import Callable
from os import PathLike
from typing import Any, TypedDict

from kinrow import _kinrow, _scores
from kinrow._arguments import Effort
from kinrow._boards import shape_of
from kinrow._book import Book, Source, book_of

MAX_POSITIONS = 20_000
"""Enough for every line of tic-tac-toe. Each position costs a replay in the other library."""


class Options(TypedDict, total=False):
    """Those of `kinrow.score` and `kinrow.score_policy`."""

    games: int
    seed: int
    max_positions: int
    out: str | PathLike[str] | None
    timeout: float | None
    memory: int | str | None
    threads: int | None


class Arena:
    """A game whose actions are its cells or, under gravity, its columns, counted from 0."""

    def __init__(self, game: str, source: Source | None) -> None:
        self.book = Book.of_game(game) if source is None else book_of(source)
        if self.book.game.definition != game:
            raise ValueError(f"the game is {game}, but the book is of {self.book.game}")
        self.shape = shape_of(game)
        self.has_gravity = game.endswith("-gravity")
        self.actions = self.shape[-1] if self.has_gravity else math.prod(self.shape)

    def action(self, cell: int) -> int:
        return cell % self.actions

    def score(self, agent: Callable[[list[int]], int], options: Options) -> dict[str, Any]:
        """`agent` answers the actions so far with the next."""
        options = {"max_positions": MAX_POSITIONS, **options}
        return _scores.score(
            lambda _, cells: agent([self.action(cell) for cell in cells]),
            self.book,
            history=True,
            move_style="column" if self.has_gravity else "cell",
            first_cell=0,
            **options,
        )


class Player:
    """Without a `seed`, `fastest` takes the lowest of equal actions, and any other a random one."""

    def __init__(self, arena: Arena, plays: str, seed: int | None) -> None:
        self._arena, self._plays, self._chance = arena, plays, random.Random(seed)
        self._takes_lowest = seed is None and plays == "fastest"
        _kinrow.check_player(plays)

    def action(self, position: str) -> int:
        # Only a player who errs uses its luck, so that a seed keeps its games.
        luck = self._chance.random() if self._plays.startswith("mistakes") else 0.0
        cells = self._arena.book._native.choices(
            position, self._plays, luck, Effort.of(None, None, None)
        )
        actions = [self._arena.action(cell) for cell in cells]
        if not actions:
            over = self._arena.book.game.outcome(position) is not None
            why = "the game is over in" if over else "no good move was found in time for"
            raise ValueError(f"{why} {position}, so there is no move to make")
        return min(actions) if self._takes_lowest else self._chance.choice(actions)
