"""What the explorer's server answers and refuses, and that it keeps answering."""

import json
import re
import socket
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from visitor import HARD_GAME, cell, expect_position, expect_status, only_in_chromium

HARD_QUESTION = "/api/position?position=" + "." * 64


def ask(address, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=20)
    connection.request(method, path, headers=headers)
    return connection


def status(*args, **headers):
    return ask(*args, **headers).getresponse().status


def answer(address, path):
    return json.load(ask(address, path).getresponse())


def connect(address):
    return socket.create_connection(("127.0.0.1", urlsplit(address).port), timeout=20)


def test_only_its_own_names_and_its_own_pages(explore):
    address = explore("3x3")
    for host in ["localhost", "localhost:9000", "127.0.0.1:1", "[::1]:9000"]:
        assert status(address, "/", Host=host) == 200
    for host in ["example.invalid", "localhost.example.invalid:80", "localhost:80.example.invalid"]:
        assert status(address, "/", Host=host) == 403
    assert status(address, "/api/game", **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(address, "/", "POST") == 405
    assert status(address, "/Cargo.toml") == status(address, "/../Cargo.toml") == 404
    assert status(address, "/?position=" + "x" * 20_000) == 431
    for query in ["position?position=xxx", "position?position=4&seconds=-1", "steps?moves=4+4"]:
        assert status(address, f"/api/{query}") == 400
    assert status(address, "/api/steps?game=another") == 409


def test_head_is_get_without_the_body(explore):
    def exchange(method, path):
        with connect(address) as client:
            client.sendall(f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            return client.makefile("rb").read()

    address = explore("3x3")
    for path in ["/", "/api/game", "/missing"]:
        head, _, body = exchange("GET", path).partition(b"\r\n\r\n")
        assert body and exchange("HEAD", path) == head + b"\r\n\r\n"


def test_the_routes(explore, kinrow):
    address = explore("connect4")
    probed = subprocess.check_output([kinrow, "probe", "connect4", "4453", "--json"])
    for limit in ["", "&quick", "&seconds=2"]:
        assert answer(address, f"/api/position?position=4453{limit}") == json.loads(probed)
    steps = answer(address, "/api/steps?position=44556&moves=33+g1")
    assert [step["played"] for step in steps] == [None, 38, 31, 39, 32, 40, 33, 41]
    assert steps[-1] == {
        "position": "......./......./......./......./...ooo./...xxxx",
        "ply": 7,
        "to_move": "o",
        "played": 41,
        "legal": [],
        "winner": "x",
        "deciding": [38, 39, 40, 41],
    }


@pytest.mark.parametrize("strips_prefix", [True, False])
def test_the_page_works_behind_a_proxy(page, explore, strips_prefix):
    address, prefix = explore("3x3"), "/proxy/8033/"

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                return self.send_error(404)
            path = self.path.replace(prefix, "/") if strips_prefix else self.path
            response = ask(address, path, **self.headers).getresponse()
            self.send_response(response.status)
            for header in response.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.read())

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        page.goto(f"http://localhost:{proxy.server_port}{prefix}")
        cell(page, 4).click()
        expect_position(page, ".../.x./...")
        page.reload()
        expect_status(page, "O to move", "A draw under perfect play")
        proxy.shutdown()


def test_a_slow_search_and_a_silent_client_hold_nobody_up(explore):
    address = explore(HARD_GAME, "--timeout", "1h")
    with connect(address):
        slow = ask(address, HARD_QUESTION)
        assert answer(address, "/api/game")["game"] == HARD_GAME
        assert answer(address, HARD_QUESTION + "&seconds=0.01")["value"] == "unknown"
        slow.close()


def test_a_search_stops_when_its_client_hangs_up(explore):
    client = ask(explore(HARD_GAME, "--timeout", "1h"), HARD_QUESTION)
    client.sock.shutdown(socket.SHUT_WR)
    assert "stopped" in json.load(client.getresponse())["error"]


@only_in_chromium("word of a request that was given up")
def test_the_page_hangs_up_on_a_position_that_it_has_left(page, explore):
    searches = []
    page.route("**/api/position?*", lambda route: searches.append(route.request))
    page.goto(explore(HARD_GAME))
    for number in range(5):
        with page.expect_request(re.compile(f"position={('xo' * 3)[: number + 1]}\\.")):
            cell(page, number).click()
    expect_status(page, "O to move", "Searching…")
    *left, current = (search.failure for search in searches)
    assert len(left) >= 4 and set(left) == {"net::ERR_ABORTED"} and current is None


def test_many_searches_share_one_budget(explore, servers):
    def peak():
        report = Path(f"/proc/{servers[0].pid}/status").read_text()
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", report)[1])

    address = explore("8x8k4-gravity", "--timeout", "1.5", "--memory", "60M")
    for client in [ask(address, HARD_QUESTION) for _ in range(8)]:
        assert client.getresponse().status == 200
    assert peak() <= 60e6


def test_a_large_board(explore, page):
    address = explore("gomoku", "--timeout", "0.1")
    assert answer(address, "/api/game")["names"][112] == "h8"
    last = answer(address, "/api/steps?position=h8a1i8a3j8a5k8a7&moves=l8")[-1]
    assert (last["winner"], last["deciding"]) == ("x", [112, 113, 114, 115, 116])
    found = answer(address, "/api/position?position=h8a1i8a3j8a5k8a7")
    assert (found["value"], found["distance"], len(found["moves"])) == ("win", 1, 217)
    page.goto(address)
    cell(page, 224).click()
    expect_position(page, "o1")
