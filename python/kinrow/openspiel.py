"""A perfect bot, and scores, for OpenSpiel's `tic_tac_toe`, `mnk` and `connect_four`.

It needs `pip install 'kinrow[openspiel]'`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
import pyspiel
from numpy.typing import NDArray

from kinrow import _scores
from kinrow._arena import Arena, Options, Player
from kinrow._book import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["PerfectBot", "score", "score_policy"]

GAMES = {
    "tic_tac_toe": "3x3k3",
    "mnk": "{n}x{m}k{k}",
    "connect_four": "{rows}x{columns}k{x_in_row}-gravity",
}

Agent: TypeAlias = pyspiel.Bot | Callable[[pyspiel.State], int]


class Policy(Protocol):
    def action_probabilities(self, state: pyspiel.State) -> dict[int, float]: ...


def _arena_of(game: pyspiel.Game, source: Source | None) -> Arena:
    name = game.get_type().short_name
    if name not in GAMES:
        raise ValueError(f"`game` must be one of OpenSpiel's {', '.join(GAMES)}, not {name}")
    return Arena(GAMES[name].format(**game.get_parameters()), source)


def _state_after(game: pyspiel.Game, actions: Iterable[int]) -> pyspiel.State:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


class PerfectBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays the quickest win, a draw, or the slowest loss, on either side.

    With a `seed` it picks among equal actions at random, and otherwise the lowest. `plays` names
    any other player, such as `depth:4` or `mistakes:0.1`, which always picks at random.
    """

    def __init__(
        self,
        game: pyspiel.Game,
        *,
        plays: str = "fastest",
        seed: int | None = None,
        source: Source | None = None,
    ) -> None:
        super().__init__()
        self._player = Player(_arena_of(game, source), plays, seed)

    def restart_at(self, state: pyspiel.State) -> None:
        """It keeps nothing from one move to the next."""

    def step(self, state: pyspiel.State) -> int:
        return self._player.action("/".join(str(state).split()))


def score(
    agent: Agent | Sequence[Agent],
    game: pyspiel.Game,
    *,
    source: Source | None = None,
    **options: "Unpack[Options]",
) -> dict[str, Any]:
    """`kinrow.score`, for a bot or a function from a state to an action, or for one of each side.

    States come in any order, so a bot must choose from the state alone.
    """
    agents = list(agent) if isinstance(agent, Sequence) else [agent, agent]
    if len(agents) != 2:
        raise ValueError(f"give one agent, or one for each of the two sides, not {len(agents)}")

    def answer(actions: list[int]) -> int:
        mover = agents[len(actions) % 2]
        step = mover.step if isinstance(mover, pyspiel.Bot) else mover
        action: int = step(_state_after(game, actions))
        return action

    return _arena_of(game, source).score(answer, options)


def score_policy(
    policy: Policy,
    game: pyspiel.Game,
    *,
    source: Source | None = None,
    **options: "Unpack[Options]",
) -> dict[str, Any]:
    """`kinrow.score_policy`, for one of OpenSpiel's policies.

    It is asked about each position once, after one of the orders of moves that lead there.
    """
    arena = _arena_of(game, source)

    def weigh(boards: NDArray[np.int8], histories: list[list[int]]) -> NDArray[np.float64]:
        weights = np.zeros((len(boards), arena.actions))
        for row, cells in zip(weights, histories, strict=True):
            state = _state_after(game, map(arena.action, cells))
            for action, probability in policy.action_probabilities(state).items():
                row[action] = probability
        return weights

    return _scores.score_policy(weigh, arena.book, history=True, **options)
