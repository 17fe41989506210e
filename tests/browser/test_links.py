"""Links and pasted text lead to the position that was meant."""

from pathlib import Path

from playwright.sync_api import expect
from visitor import (
    EMPTY_3X3,
    column,
    expect_position,
    expect_status,
    move,
    paste,
    paste_from_clipboard,
)

HEX = Path(__file__).parents[2] / "data/games/hex-4x4.json"


def test_a_link_is_to_what_the_field_shows(page, explore):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(explore("connect4"))
    page.fill("#position", "4453")
    page.click("#share")
    expect(page.locator("#message")).to_contain_text("The link is copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    expect_position(page, "4453")


def test_a_paste_replaces_the_position_and_adds_to_what_was_typed(page, explore):
    page.goto(explore("connect4") + "?position=44")
    expect_position(page, "44")
    page.click("#position")
    paste_from_clipboard(page, "4453")
    expect(page.locator("#moves button")).to_have_count(4)
    expect_position(page, "4453")
    page.fill("#position", "12")
    paste_from_clipboard(page, "34")
    expect_position(page, "1234")


def test_a_link_from_the_middle_of_a_game_opens_there(page, explore):
    page.goto(explore("3x3") + "?opponent=x&position=a3 b3 b2 c1")
    expect(page.locator("#moves button")).to_have_count(5)
    for position in ["x../.../...", "xo./.../..."]:
        move(page, 2).click()
        expect_position(page, position)
        other = page.context.browser.new_page()
        other.goto(page.url)
        expect(other.locator("#moves button")).to_have_count(5)
        expect_position(other, position)
        expect(other.locator("#turn")).to_contain_text("to move")
        other.close()


def test_a_link_names_its_game(page, explore):
    page.goto(explore(HEX) + "?moves=6+2")
    expect_position(page, "..o./..x./..../....")
    query = page.url.split("?")[1]
    namesake = '{"name": "Hex 4x4", "board": "4x4", "k": 3}'
    for game, words in [("4x4k3", "is for Hex 4x4, but"), (namesake, "another game called")]:
        page.goto(f"{explore(game)}?{query}")
        expect(page.locator("#message")).to_contain_text(words)
        expect_position(page, "..../..../..../....")


def test_moves_are_taken_as_people_write_them(page, explore):
    page.goto((address := explore("connect4")) + "?moves=4453")
    expect_position(page, "4453")
    link = page.url
    for text in ["d d e c", "DDEC", "1. d1 d2 2. e1 c1", "?moves=4453", link]:
        page.click("#restart")
        expect(column(page, 4)).to_have_accessible_name("Column 4: win in 41, perfect play; empty")
        paste(page, text)
        expect(page.locator("#moves .name")).to_have_text([*"4453"])
    page.goto(address)
    paste(page, "nonsense")
    expect(page.locator("#message")).to_contain_text("is not a position of Connect Four")

    page.goto(explore("3x3"))
    expect_position(page, EMPTY_3X3)
    paste(page, "1. b2 a1")
    expect_status(page, "X to move", "A draw under perfect play")
    expect_position(page, ".../.x./o..")
