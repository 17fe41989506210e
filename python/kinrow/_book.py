"""Looking positions up, one at a time or in arrays."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from os import PathLike, fspath, sep
from pathlib import Path
from typing import Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinrow import _kinrow
from kinrow._arguments import Effort
from kinrow._boards import as_boards, from_movers_side
from kinrow._games import Game, GameLike

ILLEGAL = -2
"""The value of an illegal move in arrays, where a win is 1, a draw 0 and a loss -1."""

UNKNOWN = -3
"""The value in arrays of what was not solved in time, and of a board that is no position."""

NO_POSITION = -4
"""How the native half marks such a board."""

Value = Literal["win", "draw", "loss"]


class Outcome(NamedTuple):
    value: Value
    distance: int


@dataclass(frozen=True)
class Answer:
    """A position's outcome for the side to move, and that of each legal cell."""

    position: str
    to_move: Literal["x", "o"]
    value: Value
    distance: int
    moves: dict[int, Outcome]

    @property
    def best_moves(self) -> list[int]:
        """The cells that keep the value."""
        return [cell for cell, outcome in self.moves.items() if outcome.value == self.value]


@dataclass(frozen=True)
class PartialAnswer:
    """What a time limit allowed. A win may be known without its distance; an open move is None."""

    position: str
    to_move: Literal["x", "o"]
    value: Value | Literal["unknown"]
    distance: int | None
    moves: dict[int, Outcome | None]
    distance_at_most: int | None = None
    """The length of a win by threats, where no exact distance was found."""

    @property
    def best_moves(self) -> list[int]:
        """The cells that are known to keep the value."""
        return [cell for cell, found in self.moves.items() if found and found.value == self.value]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An entry for each board, for the side to move.

    `known` says whether its value was found, and `valid` whether it is a position at all. A
    distance that was not found is -1. Beyond 64 cells, distances are int16.
    """

    value: NDArray[np.int8]
    distance: NDArray[np.int8]
    known: NDArray[np.bool_]
    valid: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class MoveOutcomes(Outcomes):
    """Also an entry for each cell of each board. An illegal move has `ILLEGAL` and distance 0.

    `moves_known` has the legal moves whose value was found, and `optimal` those of them that keep
    the board's. `actions` is `move_values`, but under gravity with an entry for each column.
    """

    move_values: NDArray[np.int8]
    move_distances: NDArray[np.int8]
    legal: NDArray[np.bool_]
    optimal: NDArray[np.bool_]
    moves_known: NDArray[np.bool_]
    actions: NDArray[np.int8]


class Book:
    """Answers every position of a game. Threads may share it, and it pickles."""

    _path: Path | None = None

    def __init__(self, path: str | PathLike[str]) -> None:
        """Opens a `book.kinrow`, or the folder that holds it."""
        file = Path(path, "book.kinrow") if Path(path).is_dir() else path
        self._native, self._path = _kinrow.Book(file), Path(file).absolute()

    @classmethod
    def _of(cls, native: _kinrow.Book) -> "Book":
        book = cls.__new__(cls)
        book._native = native
        return book

    @classmethod
    def of_game(
        cls, game: GameLike, positions: float = 1e6, *, memory: int | str | None = None
    ) -> "Book":
        """Solves the game now, unless searching about this many `positions` would be quicker."""
        return cls._of(_kinrow.Book.of_game(game, positions, Effort.of(None, None, memory)))

    def __getstate__(self) -> tuple[str, Path | bytes | None]:
        return self.game.definition, self._path or self._native.content()

    def __setstate__(self, state: tuple[str, Path | bytes | None]) -> None:
        game, content = state
        if content is None:
            self._native = _kinrow.Book.built_in(game)
        elif isinstance(content, bytes):
            self._native = _kinrow.Book.from_bytes(content)
        else:
            self._native, self._path = _kinrow.Book(content), content
        if self.game != (was := Game.of(game)):
            raise OSError(f"{self._path} was a book of {was}, but is now one of {self.game}")

    @cached_property
    def game(self) -> Game:
        return Game.of(self._native.definition())

    def __repr__(self) -> str:
        return f"<kinrow.Book of {self.game}>"

    @overload
    def probe(
        self, position: str, *, timeout: None = None, memory: int | str | None = None
    ) -> Answer: ...
    @overload
    def probe(
        self, position: str, *, timeout: float, memory: int | str | None = None
    ) -> PartialAnswer: ...
    def probe(
        self, position: str, *, timeout: float | None = None, memory: int | str | None = None
    ) -> Answer | PartialAnswer:
        """With a `timeout` in seconds, the answer has gaps where the search was cut off.

        Beyond 64 cells the timeout is 2 unless you give one.
        """
        spelled, to_move, own, moves, bound = self._native.answer(
            position, Effort.of(timeout, None, memory)
        )
        if timeout is None and None not in (own[1], *(move[1] for _, move in moves)):
            return Answer(spelled, to_move, *own, {cell: Outcome(*move) for cell, move in moves})
        known = {cell: None if move[0] == "unknown" else Outcome(*move) for cell, move in moves}
        return PartialAnswer(spelled, to_move, *own, known, bound)

    def probe_batch(
        self,
        boards: ArrayLike,
        *,
        for_mover: bool = False,
        value_only: bool = False,
        timeout: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
    ) -> Outcomes:
        """Works in parallel, without the interpreter lock. The `timeout` is for each board.

        With `for_mover`, 1 is the side to move and -1 its opponent. A board that is no position is
        marked, with a warning. If none is one, that is an error.
        """
        effort = Effort.of(timeout, threads, memory, value_only)
        values, distances, valid = self._arrays(boards, False, for_mover, effort)
        return Outcomes(values[..., 0], distances[..., 0], values[..., 0] != UNKNOWN, valid)

    def probe_moves(
        self,
        boards: ArrayLike,
        *,
        for_mover: bool = False,
        value_only: bool = False,
        timeout: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
    ) -> MoveOutcomes:
        """The arrays of `probe_batch`, and those of every move."""
        effort = Effort.of(timeout, threads, memory, value_only)
        values, distances, valid = self._arrays(boards, True, for_mover, effort)
        move_values = values[..., :-1].copy()
        moves_known = move_values > ILLEGAL
        return MoveOutcomes(
            value=values[..., -1].copy(),
            distance=distances[..., -1].copy(),
            known=values[..., -1] != UNKNOWN,
            valid=valid,
            move_values=move_values,
            move_distances=distances[..., :-1].copy(),
            legal=move_values != ILLEGAL,
            optimal=moves_known & (move_values == values[..., -1:]),
            moves_known=moves_known,
            actions=by_action(self.game, move_values),
        )

    def _arrays(
        self, boards: ArrayLike, moves: bool, for_mover: bool, effort: Effort
    ) -> tuple[NDArray[np.int8], NDArray[np.int8], NDArray[np.bool_]]:
        """The last axis has any moves, and then the board itself."""
        cells = as_boards(self.game, boards)
        cells = from_movers_side(self.game, cells) if for_mover else cells
        values, distances, fault = self._native.answer_batch(cells.reshape(-1), moves, effort)
        shape = (*cells.shape[:-1], cells.shape[-1] + 1 if moves else 1)
        values, distances = values.reshape(shape), distances.reshape(shape)
        valid = values[..., -1] != NO_POSITION
        if fault is not None:
            hint = "" if for_mover else "; if 1 is the side to move, pass `for_mover=True`"
            if not valid.any():
                raise ValueError(fault + hint)
            count = f"{np.size(valid) - valid.sum()} of {np.size(valid)} boards are not `valid`"
            warnings.warn(f"{count}; the first is {fault}{hint}", stacklevel=3)
            values[values == NO_POSITION] = UNKNOWN
        return values, distances, valid


def by_action(game: Game, move_values: NDArray[np.int8]) -> NDArray[np.int8]:
    facts = _kinrow.describe(game)
    if not facts.has_gravity:
        return move_values
    layers, _, columns = facts.sides
    # All but one cell of a column at most are illegal, and add nothing.
    above_illegal = (move_values - ILLEGAL).reshape(*move_values.shape[:-1], *facts.sides)
    summed: NDArray[np.int8] = above_illegal.sum(axis=-2, dtype=np.int8) + ILLEGAL
    return summed.reshape(*move_values.shape[:-1], layers * columns)


Source = str | PathLike[str] | Book
"""A game, the path of a book, or an open one."""


def is_own_game(source: GameLike) -> bool:
    return isinstance(source, Game) or fspath(source).lower().endswith((".json", "}"))


def book_of(source: Source, positions: float = 0, effort: Effort | None = None) -> Book:
    """With an `effort`, a game may be solved now for so many `positions`, and else on demand."""
    if isinstance(source, Book):
        return source
    is_path = not isinstance(source, str) or source.endswith(".kinrow") or sep in source
    if is_path and not is_own_game(source):
        return Book(source)
    if effort is None:
        return Book._of(_kinrow.Book.built_in(source))
    return Book._of(_kinrow.Book.of_game(source, positions, effort))
