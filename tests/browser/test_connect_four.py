"""The explorer under gravity."""

import re

from playwright.sync_api import expect
from visitor import (
    column,
    expect_position,
    expect_status,
    opponent,
    paste,
    paste_from_clipboard,
    press,
)


def test_a_column_is_played_by_a_click_the_arrows_or_its_number(page, explore):
    page.goto(explore("connect4"))
    expect_status(page, "Red to move", "Red wins in 41 plies")
    losses = ["loss in 40", "loss in 42", "draw"]
    expect(page.locator(".hint")).to_have_text([*losses, "win in 41", *reversed(losses)])
    hint, top = (column(page, 4).locator(part).first.bounding_box() for part in [".hint", ".disc"])
    assert hint["y"] + hint["height"] <= top["y"]

    column(page, 4).locator(".axis").click()
    page.mouse.click(top["x"] + 9, top["y"] + 9)
    press(page, "ArrowRight", "Enter", "3")
    expect_position(page, "4453")
    expect(column(page, 4)).to_have_accessible_name(
        "Column 4: loss in 34; from the bottom Red, Yellow"
    )
    press(page, *"4444" + "41")
    expect_position(page, "445344441")
    expect(column(page, 4)).to_be_disabled()


def test_a_pasted_game_is_judged_move_by_move(page, explore):
    page.goto(explore("connect4"))
    paste(page, "4455667")
    expect_status(page, "Red has won", "Red has made d1 e1 f1 g1")
    expect(page.locator(".deciding")).to_have_count(4)
    marks = ["", "", "win → loss", "win → loss", "", "", ""]
    expect(page.locator("#moves .mark")).to_have_text(marks)

    for position in ["445", "4455"]:
        page.locator("#moves button").nth(3).click()
        expect_position(page, position)
    opponent(page, "Red").click()
    expect_status(page, "Yellow to move", "Red wins in 2 plies")


def test_moves_may_be_pasted_anywhere(page, explore):
    page.goto(explore("connect4"))
    expect_status(page, "Red to move", "Red wins in 41 plies")
    paste_from_clipboard(page, "d1 d2 e1")
    expect_position(page, "445")


def test_each_layer_of_score_four_is_a_frame_that_fits_a_phone(page, explore):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(explore("score-four", "--timeout", "0.05"))
    expect(page.locator(".rack")).to_have_count(4)
    for number, mover in [(6, "Yellow"), (6, "Red"), (16, "Yellow")]:
        column(page, number).click()
        expect(page.locator("#turn")).to_have_text(f"{mover} to move")
    expect_position(page, "..../" * 6 + ".o../.x../" + "..../" * 7 + "...x")
    box = column(page, 16).bounding_box()
    assert box["x"] + box["width"] <= 390


def test_a_stone_comes_to_rest_on_a_blocked_cell(page, explore):
    page.goto(explore('{"board": "3x3", "k": 3, "rules": ["gravity"], "setup": ".../.../.#."}'))
    column(page, 2).click()
    expect_position(page, ".../.x./.#.")
    expect(column(page, 2)).to_have_accessible_name(re.compile("from the bottom blocked, Red$"))
