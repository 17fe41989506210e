"""What the explorer says of a game that has been played."""

import re

from playwright.sync_api import expect
from visitor import (
    HARD_GAME,
    PHONE,
    cell,
    column,
    expect_in_sight,
    expect_marks,
    expect_position,
    expect_status,
    move,
)

LONG_GAME = "35 28 21 38 31 37 30 14 7 24 17 0 39 41 23 16 36 34 9 29 10 3 27 2 22 20 32 25 40 15"


def test_without_hints_the_mistakes_show_when_the_game_ends(page, explore):
    page.goto(explore("3x3") + "?hints=off&position=a3 b3 b2 c1 a1 a2")
    expect(page.get_by_text("mistakes are marked when the game ends")).to_be_visible()
    expect_marks(page, [""] * 6)
    cell(page, 2).click()
    expect_marks(page, ["", "draw → loss", *[""] * 5])
    expect(page.locator("#unjudged")).to_be_hidden()


def test_a_move_that_gives_away_much_time_is_marked_more_lightly(page, explore):
    page.goto(explore("connect4") + "?position=41415111316")
    expect(move(page, 8)).to_have_class("slip")
    expect(move(page, 8)).to_have_accessible_name(re.compile("a loss in 12 into a loss in 4$"))
    # From a loss in 16 to one in 14.
    expect(move(page, 6)).to_have_accessible_name("6. Yellow 1")


def test_a_click_on_a_mistake_shows_what_was_better(page, explore):
    game = "position=a3 b3 b2 c1 a1 a2 c3"
    page.goto(explore("3x3") + f"?hints=off&opponent=x&{game}")
    expect(move(page, 2)).to_have_class("mistake")
    move(page, 2).click()
    expect_status(page, "O to move", "O played b3; better was b2")
    expect(move(page, 2)).to_have_attribute("aria-current", "true")
    expect(cell(page, 1)).to_have_accessible_name("b3: loss in 6, was played")
    expect(cell(page, 4)).to_have_accessible_name("b2: draw, perfect play")

    # A second click shows the move itself, and with it the computer's turn.
    move(page, 2).click()
    expect_position(page, "xo./.../...")
    cell(page, 8).click()
    expect(page.locator("#message")).to_contain_text("This is the computer’s turn")
    expect_position(page, "xo./.../...")
    expect(page.locator("#moves button")).to_have_count(7)


def test_a_move_that_is_not_yet_reviewed_does_not_look_sound(page, explore):
    page.goto(explore(HARD_GAME, "--timeout", "1h") + "?moves=27")
    expect(move(page, 1)).to_have_accessible_name("1. X d5, not yet reviewed")
    expect(page.get_by_text("“unsolved” could not be judged in time")).to_be_visible()


def test_allowing_a_win_at_once_is_a_mistake_in_an_unsolved_position_too(page, explore):
    address = explore("qubic", "--timeout", "0.1")
    page.goto(address + "?position=1a4 2b2 1b4 3a2 1c4 4b1")
    expect(move(page, 6)).to_have_class("mistake")
    move(page, 6).click()
    expect_status(page, "O to move", "O played 4b1; better was 1d4")
    expect(cell(page, 3)).to_have_text("only move")
    expect(cell(page, 3)).to_have_class(re.compile("best"))


def test_on_a_phone_a_late_move_brings_the_board_into_sight(page, explore):
    page.set_viewport_size(PHONE)
    page.goto(explore("connect4", "--timeout", "0.1") + f"?position={LONG_GAME}")
    page.locator("#help").scroll_into_view_if_needed()
    move(page, 30).click()
    expect_in_sight(page.locator("#board"))


def test_connect_four_fits_a_phone_on_its_side(page, explore):
    address = explore("connect4")
    for width, height in [(844, 390), (640, 320)]:
        page.set_viewport_size({"width": width, "height": height})
        page.goto(address)
        expect_in_sight(column(page, 7))
        expect_in_sight(page.locator("#undo"))
