"""Exact values for every position of tic-tac-toe and its larger relatives.

>>> import kinrow
>>> kinrow.Book.of_game("3x3").probe("xo./.x./...").value
'loss'

In arrays a board is its cells in order: 1 for X, -1 for O and 0 for an empty cell.
"""

from kinrow._analysis import Analysis, Solved, analyze, plan, solve
from kinrow._boards import (
    history,
    planes,
    symmetries,
    to_array,
    to_position,
    transform,
    transform_moves,
)
from kinrow._book import (
    ILLEGAL,
    UNKNOWN,
    Answer,
    Book,
    MoveOutcomes,
    Outcome,
    Outcomes,
    PartialAnswer,
)
from kinrow._compare import compare
from kinrow._files import Labelled, Written, export, label
from kinrow._games import Game
from kinrow._kinrow import VERSION as __version__
from kinrow._learning import Samples, sample
from kinrow._proofs import Proved, verify_proof, write_proof
from kinrow._queries import Batch, Scan, count, scan
from kinrow._scores import score, score_policy, score_table
from kinrow._search import Solution, search

__all__ = [
    "ILLEGAL",
    "UNKNOWN",
    "Analysis",
    "Answer",
    "Batch",
    "Book",
    "Game",
    "Labelled",
    "MoveOutcomes",
    "Outcome",
    "Outcomes",
    "PartialAnswer",
    "Proved",
    "Samples",
    "Scan",
    "Solution",
    "Solved",
    "Written",
    "__version__",
    "analyze",
    "compare",
    "count",
    "export",
    "history",
    "label",
    "plan",
    "planes",
    "sample",
    "scan",
    "score",
    "score_policy",
    "score_table",
    "search",
    "solve",
    "symmetries",
    "to_array",
    "to_position",
    "transform",
    "transform_moves",
    "verify_proof",
    "write_proof",
]
