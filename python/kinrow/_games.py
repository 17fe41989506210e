"""Games, and their rules."""

import json
import operator
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kinrow import _kinrow

GameLike = str | PathLike[str]
"""A name such as `4x4k3`, the path of a game file, or a `Game`."""

Sets = Iterable[Iterable[int]]


class Game(str):
    """A game by its name, or your own from the keys of a game file. As a string it is its name.

    >>> Game("connect4").legal_moves("4453")
    [24, 30, 32, 35, 36, 40, 41]
    >>> fano = Game("Fano", cells=7, sets=[[n, (n + 1) % 7, (n + 3) % 7] for n in range(7)])
    """

    definition: str
    """The content of its game file, or the name of a built-in game."""

    _facts: "_kinrow.Facts"

    def __new__(
        cls,
        name: str | None = None,
        *,
        board: str | None = None,
        cells: int | None = None,
        k: int | None = None,
        shapes: str | Iterable[str] = (),
        sets: Sets = (),
        x_sets: Sets = (),
        o_sets: Sets = (),
        rules: str | Iterable[str] = (),
        setup: str | None = None,
        first: Literal["x", "o"] = "x",
        about: str | None = None,
        grid: Literal["square", "hex"] | None = None,
    ) -> "Game":
        texts = {"shapes": shapes, "rules": rules}
        lists = {"sets": sets, "x_sets": x_sets, "o_sets": o_sets}
        keys = {
            **dict(name=name, board=board, cells=cells, k=k, setup=setup, first=first),
            **dict(about=about, grid=grid),
            **{key: [its] if isinstance(its, str) else list(its) for key, its in texts.items()},
            **{key: [list(one) for one in its] for key, its in lists.items()},
        }
        if (
            name is not None
            and first == "x"
            and [key for key, its in keys.items() if its not in (None, [])] == ["name", "first"]
        ):
            return cls.of(name)
        # NumPy's integers are no `int`s.
        return cls.of(json.dumps(keys, default=operator.index))

    @classmethod
    def of(cls, game: GameLike) -> "Game":
        """Reads a game file once and for all, or a game's name or `definition`."""
        facts = _kinrow.describe(game)
        made = str.__new__(cls, facts.name)
        made.definition, made._facts = facts.definition, facts
        return made

    @property
    def start(self) -> str:
        """The position before the first move."""
        return self._facts.start

    def to_move(self, position: str) -> Literal["x", "o"]:
        return self._facts.state(position)[0]

    def legal_moves(self, position: str) -> list[int]:
        """The cells that can be played. There are none once the game is over."""
        return self._facts.state(position)[1]

    def play(self, position: str, move: int | str) -> str:
        """The position after a move: a cell, or text such as `b3` or `column 4`."""
        return self._facts.play(
            position, move if isinstance(move, str) else str(operator.index(move))
        )

    def outcome(self, position: str) -> Literal["x", "o", "draw"] | None:
        """Who has won, or None while the game goes on. It solves nothing."""
        return self._facts.state(position)[2]

    def lines(self, player: Literal["x", "o"] = "x") -> list[list[int]]:
        """The sets of cells with which a player ends the game."""
        return self._facts.lines(player)

    def symmetries(self) -> NDArray[np.intp]:
        """A row for each, with the cell to which it takes each cell. Row 0 is the identity."""
        return np.array(_kinrow.symmetries(self), dtype=np.intp)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Game):
            return self._facts.bare == other._facts.bare
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Callable[[str], "Game"], tuple[str]]:
        return Game.of, (self.definition,)
