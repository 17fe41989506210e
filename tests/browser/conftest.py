"""Starts the explorer and a real browser. KINROW names the command, or else a debug build does."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def kinrow():
    return os.environ.get("KINROW", Path(__file__).parents[2] / "target/debug/kinrow")


@pytest.fixture
def servers():
    """The processes that `explore` has started."""
    started = []
    yield started
    for server in started:
        server.kill()
        server.communicate()


@pytest.fixture
def explore(kinrow, servers):
    """Starts a server, and gives its address."""

    def start(*args, port=0):
        command = [kinrow, "explore", *args, "--port", str(port)]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return servers[-1].stdout.readline().strip()

    return start


@pytest.fixture(scope="session")
def browser():
    """Chromium, unless FIREFOX names a Firefox. That is driven through WebDriver BiDi."""
    with sync_playwright() as playwright:
        if path := os.environ.get("FIREFOX"):
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
            return
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        assert path, "install chromium, or name a browser in CHROMIUM"
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []
