"""Playing through a game in the explorer."""

import json

import pytest
from playwright.sync_api import expect
from visitor import (
    EMPTY_3X3,
    HARD_GAME,
    cell,
    expect_position,
    expect_status,
    is_wider_than_the_screen,
    move_and_hold_back_the_reply,
    opponent,
    paste,
    press,
)


def test_playing_undoing_and_sharing(page, explore):
    page.goto(explore("3x3"))
    expect_status(page, "X to move", "A draw under perfect play")
    for number in [0, 1, 4]:
        cell(page, number).click()
    expect_position(page, "xo./.x./...")
    expect(cell(page, 8)).to_have_accessible_name("c1: loss in 4, perfect play")
    expect(cell(page, 2)).to_have_text("loss in 2")
    page.click("#undo")
    expect_position(page, "xo./.../...")
    page.click("#redo")
    expect_position(page, "xo./.x./...")
    link = page.url
    page.goto("about:blank")
    page.goto(link)
    expect_status(page, "O to move", "X wins in 4 plies")
    expect(page.locator("#moves .name")).to_have_text(["a3", "b3", "b2"])
    expect(page.locator("#moves .mark")).to_have_text(["", "draw → loss", ""])
    page.locator("#moves button").first.click()
    expect_position(page, "x../.../...")


def test_back_and_forward_step_through_the_positions(page, explore):
    page.goto(explore("3x3"))
    positions = [EMPTY_3X3, "x../.../...", "xo./.../..."]
    for number in [0, 1]:
        cell(page, number).click()
        expect_position(page, positions[number + 1])
    paste(page, "..x/.o./...")
    expect_status(page, "X to move", "A draw under perfect play")
    for position in reversed(positions):
        page.go_back()
        expect_position(page, position)
    expect(page.locator("#moves .undone")).to_have_count(2)
    for position in [*positions[1:], "..x/.o./..."]:
        page.go_forward()
        expect_position(page, position)


def test_a_click_on_a_move_that_is_about_to_go_does_nothing(page, explore):
    page.goto(explore("3x3") + "?moves=0+1+2")
    page.locator("#moves button").first.click()
    expect_position(page, "x../.../...")
    both = "buttons => buttons.forEach(button => button.click())"
    page.locator("#moves [value='3']").focus()
    page.locator("[data-cell='4'], #moves [value='3']").evaluate_all(both)
    expect(page.locator("#moves [value='2']")).to_be_focused()
    cell(page, 8).click()
    expect_position(page, "x../.o./..x")


def test_a_reload_keeps_the_game_and_the_settings(page, explore):
    page.goto(explore("3x3") + "?position=b2 a1 c3 a3 a2")
    expect_position(page, "o.x/xx./o..")
    press(page, "u", "h")
    opponent(page, "O").click()
    expect(opponent(page, "O")).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect_position(page, "o.x/.x./o..")
    expect(page.locator("#moves .name")).to_have_count(5)
    expect(page.locator("#hints")).not_to_be_checked()
    expect(cell(page, 3)).to_have_text("")
    cell(page, 8).click()
    expect_position(page, "o.x/ox./o.x")


def test_perfect_play_punishes_a_mistake_and_back_takes_it_back(page, explore):
    page.goto(explore("3x3") + "?position=xx./.o./...&hints=off&opponent=x")
    for take_back in [page.go_back, page.locator("#undo").click]:
        expect_position(page, "xx./.o./...")
        cell(page, 8).click()
        expect_position(page, "xxx/.o./..o")
        expect_status(page, "X has won", "X has made a3 b3 c3")
        take_back()
    expect_position(page, "xx./.o./...")


def test_the_keyboard_is_enough(page, explore):
    page.goto(explore("3x3"))
    expect_position(page, EMPTY_3X3)
    press(page, "Tab", "ArrowDown", "ArrowRight", "Enter")
    expect_position(page, ".../.x./...")
    press(page, "h")
    expect(cell(page, 0)).to_have_text("")
    press(page, "Tab", "Enter", "Enter")
    expect_position(page, EMPTY_3X3)
    expect(page.locator("#undo")).to_be_disabled()
    expect(page.locator("#undo")).to_be_focused()

    # The way to O leads past X, which must not be chosen.
    press(page, *["Tab"] * 6, "ArrowRight")
    expect(opponent(page, "X")).to_be_focused()
    press(page, "h")
    expect(cell(page, 0)).to_have_text("draw")
    expect(opponent(page, "Neither")).to_have_attribute("aria-pressed", "true")
    press(page, "ArrowRight", "Enter")
    expect(opponent(page, "O")).to_have_attribute("aria-pressed", "true")
    expect_position(page, EMPTY_3X3)


def test_the_arrows_follow_the_layers_on_the_screen(page, explore):
    page.goto(explore("qubic", "--timeout", "0.1"))
    expect(page.locator(".layer-name")).to_have_text([f"layer {n}" for n in "1234"])
    expect(page.locator(".layer").first.locator(".axis")).to_have_text([*"4321", "", *"abcd"])
    cell(page, 15).focus()
    for key, number in [("Right", 28), ("Down", 48), ("Left", 35), ("Up", 15), ("Left", 14)]:
        press(page, f"Arrow{key}")
        expect(cell(page, number)).to_be_focused()
    cell(page, 4).focus()
    press(page, "ArrowLeft")
    expect(cell(page, 4)).to_be_focused()


def test_a_reply_spares_what_is_being_typed(page, explore):
    move_and_hold_back_the_reply(page, explore("3x3"))
    page.fill("#position", "b2 a")
    page.clock.resume()
    expect(cell(page, 4)).to_have_text("O")
    expect_position(page, "b2 a")


def test_a_finished_game_shows_its_deciding_line(page, explore):
    page.goto(explore("3x3-misere") + "?position=a1 c3 a2 c2 a3")
    expect_status(page, "O has won", "X has made a1 a2 a3, which loses")
    names = page.locator(".deciding").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
    assert names == [f"a{row}: X, deciding line" for row in "321"]


@pytest.mark.parametrize(
    ("game", "moves"), [("2x2x3k3", 12), ("4x4-gravity", 4), ("1x12k3", 12), ("1x12k3-gravity", 12)]
)
def test_every_shape_fits_a_narrow_screen(page, explore, game, moves):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(explore(game))
    expect(page.locator("#board button[aria-disabled=false]")).to_have_count(moves)
    assert not is_wider_than_the_screen(page)


def test_a_search_that_runs_out_of_time_claims_nothing(page, explore):
    page.goto(explore(HARD_GAME, "--timeout", "0.2") + "?moves=27")
    expect_status(page, "O to move", "Not solved within the time limit")
    expect(cell(page, 0)).to_have_text("?")
    expect(page.locator("#moves .mark")).to_have_text("unsolved")
    for explanation in ["A ply is one stone", "? means that the search ran out of time"]:
        expect(page.get_by_text(explanation)).to_be_visible()


def test_a_win_at_once_and_a_forced_move_wait_for_no_search(page, explore):
    address = explore("8x8k5", "--timeout", "1h")
    page.goto(address + "?position=xxxx...." + "." * 48 + "o.o.o.o.")
    expect_status(page, "X to move", "X wins in 1 ply")
    expect(cell(page, 4)).to_have_accessible_name("e8: win in 1, perfect play")
    expect(cell(page, 63)).to_have_accessible_name("h1: searching")
    opponent(page, "X").click()
    expect_status(page, "X has won", "X has made a8 b8 c8 d8 e8")

    page.goto(address + "?opponent=o&position=xxxx...." + "." * 48 + "o.o...o.")
    expect(cell(page, 4)).to_have_text("O")
    expect(page.locator("#message")).to_have_text("×")


def test_a_game_without_a_board_lists_its_sets(page, explore, tmp_path):
    name, file = "<img src=x onerror=alert(1)>", tmp_path / "own.json"
    sets = {"x_sets": [[1, 2], [1, 9]], "o_sets": [[3, 4]]}
    file.write_text(json.dumps({"name": name, "cells": 10, **sets, "setup": "#....o...."}))
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(explore(file))
    expect(page.locator("#game")).to_have_text(name)
    expect(page.locator("#sets p")).to_have_text(["X: {1, 2} {1, 9}", "O: {3, 4}"])
    expect(cell(page, 0)).to_have_accessible_name("0: blocked")
    paste(page, "#x...o....")
    expect_status(page, "O to move", "X wins in 2 plies")
    page.goto(page.url + "&moves=2")
    expect_position(page, "#xo..o....")
    assert not is_wider_than_the_screen(page)
