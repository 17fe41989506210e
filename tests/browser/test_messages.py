"""What the page says when something goes wrong, and how it recovers."""

import subprocess
from urllib.parse import quote, urlsplit

from playwright.sync_api import expect
from visitor import (
    EMPTY_3X3,
    HARD_GAME,
    PHONE,
    cell,
    expect_position,
    expect_status,
    opponent,
    paste,
)


def expect_message(page, kind, text):
    message = page.locator("#message")
    expect(message).to_contain_text(text)
    expect(message).to_have_class(kind)
    expect(message).to_be_in_viewport(ratio=1)
    expect(message).not_to_contain_text("`")


def stop(server):
    server.kill()
    server.wait()


def test_pasted_text_stays_text(page, explore):
    address, markup = explore("3x3"), "<img src=x onerror=alert(1)>"
    page.goto(f"{address}?position={quote(markup)}")
    expect_message(page, "error", markup)
    expect_position(page, EMPTY_3X3)
    assert page.locator("img").count() == 0
    paste(page, "a`b`c")
    expect(page.locator("#message code").first).to_have_text("a`b`c")
    paste(page, "XXX|OO-|--O")
    expect_message(page, "error", "no play after a win")
    expect_position(page, "XXX|OO-|--O")
    paste(page, "XO-|-X-|---")
    expect_position(page, "xo./.x./...")
    expect(page.locator("#message")).to_be_hidden()


def test_on_a_phone_messages_are_in_sight_and_move_nothing(page, explore):
    def top_of_board():
        return page.locator("#board").evaluate("board => board.offsetTop")

    page.context.grant_permissions(["clipboard-write"])
    page.set_viewport_size(PHONE)
    page.goto(explore(HARD_GAME, "--timeout", "0.1"))
    expect_status(page, "X to move", "Not solved within the time limit")
    top = top_of_board()
    opponent(page, "X").click()
    expect_message(page, "warning", "the computer guessed")
    page.click("#share")
    expect_message(page, "notice", "The link is copied.")
    page.uncheck("#hints")
    paste(page, "nonsense")
    expect_message(page, "error", "nonsense is not a position")
    assert top_of_board() == top


def test_without_a_clipboard_the_page_says_where_the_link_is(page, explore):
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto(explore("3x3"))
    expect_position(page, EMPTY_3X3)
    page.click("#share")
    expect_message(page, "warning", "The link is in the address bar.")


def test_the_page_waits_for_its_server(page, explore, servers):
    game = [HARD_GAME, "--timeout", "1h"]
    page.goto(address := explore(*game))
    expect_status(page, "X to move", "Searching…")
    stop(servers[0])
    expect_message(page, "error", "Is kinrow explore still running?")
    expect_status(page, "X to move", "Waiting for the server…")
    explore(*game, port=urlsplit(address).port)
    expect(page.locator("#message")).to_be_hidden()
    cell(page, 0).click()
    expect_status(page, "O to move", "Searching…")


def test_the_page_searches_again_if_its_server_comes_back_with_more_time(page, explore, servers):
    address = explore(HARD_GAME, "--timeout", "0.1")
    page.goto(address + "?moves=27")
    expect(page.locator("#moves .mark")).to_have_text("unsolved")
    expect_status(page, "O to move", "Not solved within the time limit")
    stop(servers[0])
    explore(HARD_GAME, "--timeout", "1h", port=urlsplit(address).port)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect_status(page, "O to move", "Searching…")


def test_the_page_notices_another_game(page, explore, servers):
    page.goto(address := explore("3x3"))
    for number in [0, 4]:
        cell(page, number).click()
    expect_position(page, "x../.o./...")
    stop(servers[0])
    cell(page, 8).click()
    expect_message(page, "error", "Trying again")
    explore("3x3-misere", port=urlsplit(address).port)
    expect_message(page, "warning", "another game, 3x3k3-misere")
    expect(page.locator("#rules")).to_contain_text("loses")
    expect_position(page, EMPTY_3X3)
    page.go_back()
    expect_message(page, "warning", "another game")
    expect_position(page, EMPTY_3X3)


def test_a_damaged_book_ends_the_search(page, explore, kinrow, tmp_path):
    subprocess.run([kinrow, "analyze", "3x3", "--out", tmp_path], check=True)
    address, book = explore(tmp_path), tmp_path / "book.kinrow"
    book.write_bytes(bytes(book.stat().st_size))
    page.goto(address)
    expect_message(page, "error", "the book is damaged")
    expect_status(page, "X to move", "Stopped by an error")
