"""What a visitor does and sees on the explorer's page."""

import os

import pytest
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 640}
EMPTY_3X3 = ".../.../..."
# No search solves its opening.
HARD_GAME = "8x8k5-misere"


def only_in_chromium(need):
    return pytest.mark.skipif("FIREFOX" in os.environ, reason=f"Firefox's driver has no {need}")


def cell(page, number):
    return page.locator(".cell").nth(number)


def expect_position(page, position):
    expect(page.locator("#position")).to_have_value(position)


def expect_status(page, turn, verdict):
    expect(page.locator("[role=status] p")).to_have_text([turn, verdict])


def paste(page, text):
    page.fill("#position", text)
    page.press("#position", "Enter")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def opponent(page, name):
    return page.locator("#opponent").get_by_role("button", name=name, exact=True)


def is_wider_than_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def column(page, number):
    return page.locator(".column").nth(number - 1)


def move(page, number):
    return page.locator("#moves button").nth(number - 1)


def expect_marks(page, marks):
    expect(page.locator("#moves .mark")).to_have_text(marks)


def paste_from_clipboard(page, text):
    """It is copied from another tab, which needs no permission."""
    other = page.context.browser.new_page()
    other.set_content("<textarea></textarea>")
    other.fill("textarea", text)
    press(other, "ControlOrMeta+a", "ControlOrMeta+c")
    other.close()
    press(page, "ControlOrMeta+v")


def expect_in_sight(part):
    expect(part).to_be_in_viewport(ratio=0.99)


def move_and_hold_back_the_reply(page, address):
    """On 3x3. The computer replies once the page's clock is resumed."""
    page.goto(address + "?opponent=o")
    expect_position(page, EMPTY_3X3)
    page.clock.install(time=0)
    page.clock.pause_at(1)
    cell(page, 0).click()
