"""Training data as arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinrow import _kinrow
from kinrow._arguments import Balance, Effort, Names, Numbers, choice, natural, seed_of
from kinrow._boards import planes, shape_of
from kinrow._book import MoveOutcomes, Source, book_of
from kinrow._files import check_together

SUBSETS = ["train", "validation", "test"]


@dataclass(frozen=True, eq=False)
class Samples(MoveOutcomes):
    """Positions in random order. `split` holds `train`, `validation` or `test`."""

    boards: NDArray[np.int8]
    planes: NDArray[np.float32]
    split: NDArray[np.str_]


def sample(
    source: Source,
    size: int,
    *,
    seed: int = 0,
    from_play: bool = False,
    x_plays: str | None = None,
    o_plays: str | None = None,
    balance: Balance | None = None,
    canonical: bool = False,
    ply: Numbers | None = None,
    value: Names = (),
    distance: Numbers | None = None,
    best_moves: Numbers | None = None,
    zugzwangs: bool = False,
    status: Names = (),
    tactic: Names = (),
    split: Sequence[float] = (80, 10, 10),
    split_seed: int | None = None,
    value_only: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Samples:
    """The positions that `kinrow export --sample` draws from a game or a book, as arrays."""
    check_together(locals())
    chosen = choice(natural("size", size), locals())
    shares, effort = (
        [float(share) for share in split],
        Effort.of(timeout, threads, memory, value_only),
    )
    is_hard = distance is not None or best_moves is not None or zugzwangs or balance == "distance"
    # Many are looked at for each hard one that is kept.
    book = book_of(source, 100 * size if is_hard else size, effort)
    cells, sets = _kinrow.sample(book._native, chosen, shares, seed_of(seed, split_seed), effort)
    boards = cells.reshape(-1, math.prod(shape_of(book.game)))
    return Samples(
        **vars(
            book.probe_moves(
                boards, value_only=value_only, timeout=timeout, memory=memory, threads=threads
            )
        ),
        boards=boards,
        planes=planes(book.game, boards),
        split=np.array(SUBSETS)[sets],
    )
