"""Large boards, boards that wrap, and games that a visitor does not know."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visitor import (
    PHONE,
    cell,
    expect_in_sight,
    expect_status,
    is_wider_than_the_screen,
    only_in_chromium,
    press,
)

GAMES = Path(__file__).parents[2] / "data/games"
OPEN_THREE = "h8a1i8a4j8"


def frame(page, style):
    """Of the frame about the cells."""
    script = "(layer, style) => getComputedStyle(layer, '::before')[style]"
    return page.locator(".layer").evaluate(script, style)


@only_in_chromium("taps")
@pytest.mark.parametrize("game", ["gomoku", "20x20k5"])
def test_a_large_board_fits_a_phone_and_takes_two_taps(browser, explore, game):
    page = browser.new_page(viewport=PHONE, has_touch=True)
    page.goto(explore(game, "--timeout", "0.1"))
    expect_status(page, "X to move", "Not solved within the time limit")
    expect_in_sight(page.locator(".cell").last)
    assert not is_wider_than_the_screen(page)
    assert "".join(page.locator(".cell").all_inner_texts()) == ""
    for number in [31, 30]:
        cell(page, number).tap()
        expect(page.locator("[data-aimed]")).to_have_attribute("data-cell", str(number))
    expect(page.locator(".stone")).to_have_count(0)
    cell(page, 30).tap()
    expect(cell(page, 30)).to_have_text("X")
    page.close()


def test_a_large_board_marks_forced_replies_and_steps_through_a_win(page, explore):
    address = explore("gomoku", "--timeout", "0.5")
    for moves, value in [("h8g8i8h7j8i7k8", ".*"), ("h8g8i8a1j8a4k9a7k10a10k8", "loss in 4")]:
        page.goto(f"{address}?position={moves}")
        name = re.compile(f"l8: {value}, perfect play")
        expect(page.locator(".cell.forced")).to_have_accessible_name(name)
        expect(page.locator(".cell.loss")).to_have_count(0)

    page.goto(f"{address}?position={OPEN_THREE}a7")
    expect(cell(page, 111)).to_have_text("3")
    for turn in ["O to move", "X to move", "X has won"]:
        expect(page.locator("#advance")).to_be_enabled()
        press(page, "b")
        expect(page.locator("#turn")).to_have_text(turn)
    expect(page.locator("#advance")).to_be_disabled()


def test_on_a_large_board_the_quickest_wins_stand_out(page, explore):
    page.goto(explore("gomoku") + f"?position={OPEN_THREE}a7k8a10")
    for number, length, ink in [(111, "1", "rgb(255, 255, 255)"), (0, "3", "rgb(28, 28, 28)")]:
        expect(cell(page, number)).to_have_text(length)
        expect(cell(page, number)).to_have_css("color", ink)


def test_wrapping_edges_are_dashed_and_the_deciding_line_is_named(page, explore):
    page.goto(explore("4x4k3-torus") + "?position=a1 b1 d2 b2 c3")
    expect_status(page, "X has won", "X has made a1 c3 d2")
    assert [frame(page, f"border{side}Style") for side in ["Top", "Left"]] == ["dashed"] * 2
    page.goto(explore("3x4k3-cylinder"))
    expect(page.locator("#rules")).to_contain_text("goes on across the dashed edges")
    assert [frame(page, f"border{side}Style") for side in ["Top", "Left"]] == ["none", "dashed"]


def test_hex_is_told_and_drawn_from_its_book_too(page, explore, kinrow, tmp_path):
    subprocess.run([kinrow, "analyze", GAMES / "hex-4x4.json", "--out", tmp_path], check=True)
    page.set_viewport_size(PHONE)
    page.goto(explore(tmp_path) + "?moves=0+5")
    expect(page.locator("#rules")).to_contain_text("chain of stones from the top edge")
    expect(cell(page, 5)).to_have_text("O")
    first, second, below = (cell(page, number).bounding_box()["x"] for number in [0, 1, 4])
    assert below == pytest.approx((first + second) / 2, abs=1)
    expect_in_sight(cell(page, 15))
    for number, side in [(0, "Top"), (5, "Left")]:
        expect(cell(page, number)).to_have_css("color", frame(page, f"border{side}Color"))

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("chain of stones from the top edge")).to_be_visible()
    corners = page.get_by_role("img", name="first move").locator("polygon").first
    assert len(corners.get_attribute("points").split()) == 6


def test_pointing_at_a_set_shows_it_on_the_board(page, explore):
    page.goto(explore(GAMES / "fano.json"))
    expect(page.locator("#rules")).to_contain_text("projective plane")
    page.get_by_role("button", name="{1, 3, 5}").hover()
    pointed = page.locator(".pointed")
    expect(pointed).to_have_count(3)
    assert [each.get_attribute("data-cell") for each in pointed.all()] == [*"135"]
    page.locator("h1").hover()
    expect(pointed).to_have_count(0)


def test_an_about_stays_text(page, explore, kinrow, tmp_path):
    markup = "<img src=x onerror=alert(1)> {{rules}}"
    game = json.dumps({"board": "2x2", "k": 2, "about": markup})
    subprocess.run([kinrow, "analyze", game, "--out", tmp_path], check=True)
    for address in [explore(game), (tmp_path / "report.html").as_uri()]:
        page.goto(address)
        expect(page.get_by_text(markup)).to_be_visible()


def test_games_are_called_by_their_names(page, explore):
    for game, title in [("qubic", "Qubic"), ("score-four", "Score Four")]:
        page.goto(explore(game, "--timeout", "0.1") + "?position=nonsense")
        expect(page.locator("#game")).to_have_text(title)
        expect(page.locator("#message")).to_contain_text(f"not a position of {title}")
        expect(page.locator(".layer-name")).to_have_count(4)
