"""Playing against the computer."""

from playwright.sync_api import expect
from visitor import (
    EMPTY_3X3,
    HARD_GAME,
    cell,
    expect_position,
    expect_status,
    move,
    move_and_hold_back_the_reply,
    opponent,
    press,
)


def test_each_player_can_be_the_opponent(page, explore):
    address = explore("3x3")
    # Only c3 does not lose at once, and this player errs wherever it can.
    page.goto(address + "?position=xx./.o./...&opponent=o&plays=mistakes:1")
    expect_status(page, "X to move", "X wins in 1 ply")
    expect(page.locator("#plays")).to_have_value("mistakes:1")
    for plays in ["perfect", "fastest", "depth:2"]:
        page.goto(address + "?position=xx./.o./...")
        page.select_option("#plays", plays)
        opponent(page, "O").click()
        expect_position(page, "xxo/.o./...")
    page.reload()
    expect(page.locator("#plays")).to_have_value("depth:2")
    page.goto(address + "?opponent=x&plays=clever")
    expect(page.locator("#message")).to_contain_text("write random, perfect, fastest")


def test_the_computer_says_that_it_is_thinking(page, explore):
    page.goto(explore(HARD_GAME, "--timeout", "1h") + "?opponent=x")
    expect_status(page, "X is thinking…", "Searching…")
    cell(page, 0).click()
    expect(page.locator("#message")).to_contain_text("still thinking")


def test_a_guess_is_marked_and_stays_near_the_stones(page, explore):
    address = explore("gomoku", "--timeout", "0.1")
    for plays in ["fastest", "perfect"]:
        page.goto(address + f"?opponent=o&plays={plays}&position=h8")
        expect(move(page, 2).locator(".mark")).to_contain_text("guess")
        expect(page.locator("#message")).to_contain_text("the computer guessed")
        letter, *row = move(page, 2).locator(".name").inner_text()
        assert letter in "ghi" and "".join(row) in "789"


def test_back_never_stops_on_the_computers_turn(page, explore):
    move_and_hold_back_the_reply(page, explore("3x3"))
    page.wait_for_url("**moves=0*")
    press(page, "u")
    page.wait_for_url("**at=0*")
    page.clock.resume()
    press(page, "r")
    for position in ["x../.o./...", EMPTY_3X3]:
        expect_position(page, position)
        page.go_back()
    expect_position(page, "x../.o./...")


def test_arrow_down_enters_the_board(page, explore):
    page.goto(explore("3x3"))
    expect_position(page, EMPTY_3X3)
    press(page, "ArrowDown")
    expect(cell(page, 0)).to_be_focused()
