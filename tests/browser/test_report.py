"""The report and the figure of `probe --svg`, as a reader meets them."""

import re
import subprocess
from itertools import combinations

import pytest
from playwright.sync_api import expect
from visitor import PHONE, is_wider_than_the_screen, paste

# Of each label in a figure: the height of its type on the screen, and the box of its text.
LABELS = """figure => [...figure.querySelectorAll("text")].map(text => {
    const { x, y, width, height } = text.getBoundingClientRect();
    const size = text.getAttribute("font-size") * figure.getScreenCTM().a;
    return { text: text.textContent.trim(), size, x, y, width, height };
})"""


def overlap(a, b):
    # A box is higher than its letters, and Firefox adds a pixel to each side.
    slack, added = 0.2 * a["size"], 2
    across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
    down = min(a["y"] + a["height"], b["y"] + b["height"]) - max(a["y"], b["y"])
    return across > added and down > slack + added


def expect_legible(figure):
    expect(figure).not_to_have_accessible_name("")
    labels = figure.evaluate(LABELS)
    assert min(label["size"] for label in labels) >= 11
    assert [(a["text"], b["text"]) for a, b in combinations(labels, 2) if overlap(a, b)] == []


@pytest.mark.parametrize("game", ["1x1", "1x2k2", "3x4k3", "2x2x3k3", "4x5k4-gravity", "1x12k3"])
def test_the_report_needs_no_other_file_and_can_be_read_on_a_phone(page, kinrow, tmp_path, game):
    subprocess.run([kinrow, "analyze", game, "--out", tmp_path], check=True)
    address, requests = (tmp_path / "report.html").as_uri(), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size(PHONE)
    page.goto(address)
    assert set(requests) <= {address}
    assert not is_wider_than_the_screen(page)
    expect(page.get_by_role("img", name=game).filter(has_text="by ply")).to_have_count(2)
    figures = page.locator("svg").all()
    assert len(figures) >= 5
    for figure in figures:
        expect_legible(figure)


def test_the_report_marks_the_best_openings_and_shows_the_replies(page, kinrow, tmp_path):
    subprocess.run([kinrow, "analyze", "4x4k3", "--out", tmp_path], check=True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text("4x4k3: X wins in 5 plies")
    stars = page.get_by_role("img", name="first move").locator("polygon")
    expect(stars).to_have_count(4)
    expect(page.get_by_role("img", name="Replies to")).to_have_count(3)
    expect(page.get_by_text("longest forced win")).to_contain_text("10 plies, with the loser")


def test_a_figure_of_a_position_opens_by_itself(page, kinrow, tmp_path):
    file = tmp_path / "figure.svg"
    subprocess.run([kinrow, "probe", "connect4", "4453", "--svg", file], check=True)
    page.goto(file.as_uri())
    expect_legible(page.get_by_role("img", name="X to move: loss in 36"))


@pytest.mark.parametrize("game", ["4x4k3-gravity", "3x4k3", "2x2x3k3-gravity"])
def test_the_longest_win_is_a_whole_game(page, explore, kinrow, tmp_path, game):
    subprocess.run([kinrow, "analyze", game, "--out", tmp_path], check=True)
    page.goto((tmp_path / "report.html").as_uri())
    text = page.get_by_text("longest forced win")
    winner = re.search("([XO]) wins it in this game", text.inner_text())[1]
    moves = text.locator("code:has(strong)").inner_text()
    assert moves in page.locator("td code").all_inner_texts()
    page.goto(explore(game))
    paste(page, moves)
    name = {"X": "Red", "O": "Yellow"}[winner] if "gravity" in game else winner
    expect(page.locator("#turn")).to_have_text(f"{name} has won")


def test_on_a_phone_a_table_fits_or_shows_that_it_goes_on(page, kinrow, tmp_path):
    subprocess.run([kinrow, "analyze", "3x4k3", "--properties", "--out", tmp_path], check=True)
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    boxes = page.locator(".wide")
    are_cut = boxes.evaluate_all("all => all.map(box => box.scrollWidth > box.clientWidth)")
    assert are_cut[1:] == [False, False]
    expect(boxes.first).to_have_css("background-attachment", "local, local, scroll, scroll")
