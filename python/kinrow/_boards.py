"""Boards as arrays, and their symmetries."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinrow import _kinrow
from kinrow._games import Game, GameLike


def shape_of(game: GameLike) -> tuple[int, ...]:
    """Rows and columns, after the layers if there are several."""
    layers, rows, columns = _kinrow.describe(game).sides
    return (layers, rows, columns) if layers > 1 else (rows, columns)


def by_cell(game: GameLike, array: NDArray[Any]) -> NDArray[Any]:
    """The array with one last axis for the cells."""
    shape = shape_of(game)
    cells = math.prod(shape)
    if array.shape[-len(shape) :] == shape and (shape[0] > 1 or array.ndim > 2):
        return array.reshape(*array.shape[: -len(shape)], cells)
    if array.shape[-1:] == (cells,):
        return array
    raise ValueError(f"the shape {array.shape} must end in ({cells},) or {shape} for {game}")


def as_boards(game: GameLike, boards: ArrayLike) -> NDArray[np.int8]:
    given = by_cell(game, np.asarray(boards))
    if given.dtype != np.int8 and not np.isin(given, (-1, 0, 1)).all():
        raise ValueError("cells must be 1 for X, -1 for O or 0; to_array() converts positions")
    return np.ascontiguousarray(given, dtype=np.int8)


def from_movers_side(game: GameLike, boards: NDArray[np.int8]) -> NDArray[np.int8]:
    """From 1 for the mover's stones and -1 for the opponent's, to 1 for X's and -1 for O's."""
    facts = _kinrow.describe(game)
    first = {"x": 1, "o": -1}[facts.first]
    # The first player is to move if it leads by just what the set-up gave it.
    lead = first * (facts.start.count("x") - facts.start.count("o"))
    signs = np.where(boards.sum(axis=-1, keepdims=True) == lead, first, -first)
    return boards * signs.astype(np.int8)


def to_array(game: GameLike, positions: str | Iterable[str]) -> NDArray[np.int8]:
    """The cells of one position such as `xo./.x./...`, or a row for each of several."""
    if isinstance(positions, str):
        return to_array(game, [positions]).reshape(-1)
    text = "".join(_kinrow.spell(game, list(positions))).replace("/", "")
    marks = np.frombuffer(text.encode(), dtype=np.uint8).reshape(-1, math.prod(shape_of(game)))
    return np.where(marks == ord("o"), -1, marks == ord("x")).astype(np.int8)


def to_position(game: GameLike, board: ArrayLike) -> str:
    """One board as text."""
    marks = [{1: "x", -1: "o", 0: "."}.get(int(cell), "?") for cell in as_boards(game, board).flat]
    for cell, mark in enumerate(_kinrow.describe(game).start.replace("/", "")):
        if mark == "#" and marks[cell : cell + 1] == ["."]:
            marks[cell] = mark
    return _kinrow.spell(game, ["".join(marks)])[0]


def history(game: GameLike, position: str) -> list[int]:
    """The cells of one game that leads to the position, as in `export --history`."""
    return _kinrow.history(game, position)


def planes(game: GameLike, boards: ArrayLike) -> NDArray[np.float32]:
    """Two planes for each board: the stones of the side to move, and the opponent's."""
    cells, facts = as_boards(game, boards), _kinrow.describe(game)
    handicap = facts.start.count("x") - facts.start.count("o")
    # Of the stones that were played, the first player has as many as the other, or one more.
    lead = cells.sum(axis=-1, keepdims=True, dtype=np.int8) - handicap
    own = cells * ({"x": 1, "o": -1}[facts.first] - 2 * lead)
    stacked = np.stack([own == 1, own == -1], axis=-2).astype(np.float32)
    return stacked.reshape(*cells.shape[:-1], 2, *shape_of(game))


def symmetries(game: GameLike) -> NDArray[np.intp]:
    """A row for each symmetry, with the cell to which it takes each cell. Row 0 is the identity."""
    return Game.of(game).symmetries()


def transform(game: GameLike, array: ArrayLike, symmetry: int) -> NDArray[Any]:
    """The image of anything that has an entry per cell: boards, planes, move values or masks."""
    given = np.asarray(array)
    return by_cell(game, given)[..., np.argsort(symmetries(game)[symmetry])].reshape(given.shape)


def transform_moves(game: GameLike, cells: ArrayLike, symmetry: int) -> NDArray[np.intp]:
    """The images of cell numbers. A negative number, for no move, stays as it is."""
    given = np.asarray(cells)
    return np.where(given < 0, given, symmetries(game)[symmetry][np.maximum(given, 0)])
