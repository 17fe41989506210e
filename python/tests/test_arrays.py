"""Arrays with gaps, bad boards and the mover's side, and a game's rules."""

import numpy as np
import pytest

import kinrow


def test_a_timeout_leaves_gaps_that_the_masks_show():
    book = kinrow.Book.of_game("8x8k5")
    boards = kinrow.to_array("8x8k5", ["d4", "a1 a8 b1 b8 c1 c8 d1 h8"])
    found = book.probe_moves(boards, timeout=0.02, value_only=True)
    assert found.known.tolist() == [False, True] and found.valid.all()
    assert found.value.tolist() == [kinrow.UNKNOWN, 1] and (found.distance == -1).all()
    assert np.array_equal(found.legal & ~found.moves_known, found.move_values == kinrow.UNKNOWN)
    assert not found.optimal[0].any() and found.optimal[1, 60]
    assert book.probe_batch(boards, timeout=0.02).distance.tolist() == [-1, 1]


def test_a_bad_board_is_marked_and_the_others_are_answered():
    book, boards = kinrow.Book.of_game("3x3"), np.zeros((3000, 9), np.int8)
    boards[[1500, 2999], :3] = 1
    with pytest.warns(match="2 of 3000 boards are not `valid`; the first is board 1500"):
        found = book.probe_moves(boards)
    assert (
        np.flatnonzero(~found.valid).tolist()
        == np.flatnonzero(~found.known).tolist()
        == [1500, 2999]
    )
    assert (found.value[found.valid] == 0).all() and not found.legal[1500].any()
    assert found.value[1500] == kinrow.UNKNOWN
    with pytest.raises(ValueError, match="for_mover"):
        book.probe_batch(boards[1500])


@pytest.mark.parametrize(
    "game", ["3x3", kinrow.Game(board="3x4", k=3, setup="o.../..../...o", first="o")]
)
def test_boards_may_be_from_the_movers_side(game):
    data = kinrow.sample(game, 500, from_play=True)
    seen = (data.planes[:, 0] - data.planes[:, 1]).astype(np.int8)
    found = kinrow.Book.of_game(game).probe_moves(seen, for_mover=True)
    assert np.array_equal(found.move_values, data.move_values)
    assert np.array_equal(found.distance, data.distance)


def test_a_sample_that_is_too_large_names_a_size_that_works():
    with pytest.raises(ValueError, match="only 5,478 positions match.*that many at most"):
        kinrow.sample("3x3", 10**6)
    assert len(kinrow.sample("3x3", 5478, value_only=True).value) == 5478
    with pytest.raises(ValueError, match="`x_plays` needs `from_play`"):
        kinrow.sample("3x3", 5, x_plays="perfect")


def test_the_rules_of_a_game_are_enough_to_count_its_games():
    game, ends = kinrow.Game("3x3"), {}

    def count(position):
        if position not in ends:
            end, moves = game.outcome(position), game.legal_moves(position)
            below = sum(count(game.play(position, cell)) for cell in moves)
            ends[position] = below + np.array([end == "x", end == "o", end == "draw"])
        return ends[position]

    assert count(game.start).tolist() == [131_184, 77_904, 46_080]
    assert (
        len(game.lines()) == 8
        and [2, 4, 6] in game.lines("o")
        and game.symmetries().shape == (8, 9)
    )
    four = kinrow.Game("connect4")
    assert four.legal_moves("4453") == [24, 30, 32, 35, 36, 40, 41]
    assert four.to_move(four.play("4453", "column 4")) == "o"
    with pytest.raises(ValueError, match="cannot be played"):
        game.play("b2", 4)
