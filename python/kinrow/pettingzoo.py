"""A perfect player, and scores, for PettingZoo's `tictactoe` and `connect_four`.

It needs `pip install 'kinrow[pettingzoo]'`.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinrow import _scores
from kinrow._arena import Arena, Options, Player
from kinrow._boards import planes, to_position
from kinrow._book import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["PerfectPlayer", "score", "score_policy"]

GAMES = {"tictactoe": "3x3k3", "connect_four": "6x7k4-gravity"}

Env = Any
"""One of PettingZoo's turn-based environments, with any wrappers."""


def _arena_of(env: Env, source: Source | None) -> Arena:
    name = getattr(env, "metadata", {}).get("name", repr(env))
    if (game := GAMES.get(name.rpartition("_v")[0])) is None:
        raise ValueError(f"`env` must be PettingZoo's tictactoe or connect_four, not {name}")
    return Arena(game, source)


class PerfectPlayer:
    """Answers an observation with the quickest win, a draw, or the slowest loss, on either side.

    With a `seed` it picks among equal actions at random, and otherwise the lowest. `plays` names
    any other player, such as `depth:4` or `mistakes:0.1`, which always picks at random.
    """

    def __init__(
        self,
        env: Env,
        *,
        plays: str = "fastest",
        seed: int | None = None,
        source: Source | None = None,
    ) -> None:
        self._arena = _arena_of(env, source)
        self._player = Player(self._arena, plays, seed)

    def __call__(self, observation: Mapping[str, ArrayLike]) -> int:
        seen, shape = np.asarray(observation["observation"], np.int8), (*self._arena.shape, 2)
        if seen.shape != shape:
            raise ValueError(f"an observation must have the shape {shape}, not {seen.shape}")
        if not np.any(observation["action_mask"]):
            raise ValueError("this is the observation of a player who is not to move")
        # Plane 0 is the mover's, who is X if both have as many stones.
        own = seen[..., 0] - seen[..., 1]
        position = to_position(self._arena.book.game, own if own.sum() == 0 else -own)
        return self._player.action(position)


def score(
    agent: Callable[[Any], int],
    env: Env,
    *,
    source: Source | None = None,
    **options: "Unpack[Options]",
) -> dict[str, Any]:
    """`kinrow.score`, for a function from an observation to an action.

    Each observation comes from `env` itself, which is reset and played up to the position.
    """

    def answer(actions: list[int]) -> int:
        env.reset()
        for action in actions:
            env.step(action)
        return agent(env.observe(env.agent_selection))

    return _arena_of(env, source).score(answer, options)


def score_policy(
    policy: Callable[[dict[str, NDArray[np.int8]]], ArrayLike],
    env: Env,
    *,
    source: Source | None = None,
    **options: "Unpack[Options]",
) -> dict[str, Any]:
    """`kinrow.score_policy`, for a function from a batch of observations to action probabilities.

    `observation` and `action_mask` are those of the unwrapped environment, with a first axis.
    """
    arena = _arena_of(env, source)

    def weigh(boards: NDArray[np.int8]) -> ArrayLike:
        seen = np.moveaxis(planes(arena.book.game, boards), 1, -1).astype(np.int8)
        # A column is open if its cell in the top row is.
        mask = (boards[:, : arena.actions] == 0).astype(np.int8)
        return policy({"observation": seen, "action_mask": mask})

    return _scores.score_policy(weigh, arena.book, **options)
