#!/usr/bin/env python3
"""Proves that X wins Gomoku: `kinrow solve` proves the parts, and this joins them into one proof.

The parts are tried in rounds, each with four times the nodes of the last. The folder keeps their
proofs and what has failed, so a run that is cut off goes on where it stopped.
"""

import argparse
import gzip
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import TextIO

from project import ROOT, build_kinrow, replace_file

FIRST_NODES = 128_000_000
HEADER_LINES = 3

Moves = tuple[int, ...]


class Plan:
    """How a game on a square board is cut into parts. gomoku_plan.txt explains its file."""

    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        [[self.game], *lines] = [line.split() for line in text.splitlines() if line[:1].isalnum()]
        self.side = int(self.game.split("x")[0])
        self.moves: dict[Moves, int] = {}
        self.splits: set[Moves] = set()
        for words in lines:
            moves = tuple(self.cell(word) for word in words if word != "*")
            self.moves[moves[:-1]] = moves[-1]
            if words[-1] == "*":
                self.splits.add(moves)

    def cell(self, name: str) -> int:
        return (self.side - int(name[1:])) * self.side + ord(name[0]) - ord("a")

    def spelt(self, moves: Moves) -> str:
        places = (divmod(cell, self.side) for cell in moves)
        return "".join(f"{chr(ord('a') + column)}{self.side - row}" for row, column in places)

    def mirrors(self, moves: Moves) -> list[list[int]]:
        """Those that keep the position. In this order they take `replies` to all other cells."""
        cells, last = list(product(range(self.side), repeat=2)), self.side - 1
        mirrors = [
            [(last - column) * self.side + last - row for row, column in cells],
            [row * self.side + last - column for row, column in cells],
            [(last - row) * self.side + column for row, column in cells],
        ]
        return [to for to in mirrors if all(to[cell] == cell for cell in moves)]

    def replies(self, moves: Moves) -> list[int]:
        """O's moves, without those that a mirror takes further up or to the right."""

        def rank(cell: int) -> tuple[int, int]:
            return cell % self.side, -cell

        mirrors, empty = self.mirrors(moves), sorted(set(range(self.side**2)) - set(moves))
        return [cell for cell in empty if all(rank(to[cell]) <= rank(cell) for to in mirrors)]

    def parts(self, moves: Moves = ()) -> Iterator[Moves]:
        if moves in self.moves:
            yield from self.parts((*moves, self.moves[moves]))
        elif moves in self.splits:
            for reply in self.replies(moves):
                yield from self.parts((*moves, reply))
        else:
            yield moves


class Folder:
    """The proofs of the parts."""

    def __init__(self, path: Path, plan: Plan, memory: str, hours: float) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.plan, self.memory, self.kinrow = path, plan, memory, build_kinrow()
        self.deadline = time.monotonic() + 3600 * hours

    def file(self, part: Moves) -> Path:
        return self.path / f"{self.plan.game}-{self.plan.spelt(part)}.proof.gz"

    def open_parts(self) -> list[Moves]:
        return [part for part in self.plan.parts() if not self.file(part).exists()]

    def attempt(self, nodes: int, part: Moves) -> None:
        failure, left = self.file(part).with_suffix(".failed"), self.deadline - time.monotonic()
        if left <= 0 or failure.exists() and int(failure.read_text()) >= nodes:
            return
        limits = f"--threads 1 --max-nodes {nodes} --timeout {left} --memory {self.memory}".split()
        solve = ["solve", self.plan.game, self.plan.spelt(part), "--value-only", *limits, "--proof"]
        ran = subprocess.run([self.kinrow, *solve, self.file(part)], capture_output=True, text=True)
        if "--max-nodes of" in ran.stderr:
            replace_file(failure, str(nodes))
        elif ran.returncode and "--timeout of" not in ran.stderr:
            sys.exit(ran.stderr)
        print(f"{self.plan.spelt(part)}: {'; '.join(ran.stdout.splitlines()[-2:])}", flush=True)


class Joiner:
    """Writes one part after another, with its links moved, and the nodes that rest on them."""

    def __init__(self, folder: Folder, out: TextIO) -> None:
        self.folder, self.plan, self.out, self.lines = folder, folder.plan, out, 0

    def write(self, line: str) -> int:
        print(line, file=self.out)
        self.lines += 1
        return self.lines

    def write_all(self) -> None:
        self.write("kinrow proof 2")
        self.write(f"game {self.plan.game}")
        self.write(f"position {'/'.join(['.' * self.plan.side] * self.plan.side)}")
        self.write(f"claim x x:{self.play(())}")

    def play(self, moves: Moves) -> str:
        """X's play from there, once all that it rests on is written."""
        if moves in self.plan.moves:
            return f"{self.plan.moves[moves]}{self.play((*moves, self.plan.moves[moves]))}"
        if moves not in self.plan.splits:
            return self.copy(moves)
        answers = [f"{1 << it:x}:{self.play((*moves, it))}" for it in self.plan.replies(moves)]
        for mirror in self.plan.mirrors(moves):
            answers.append(f"*{self.write('symmetry ' + ' '.join(map(str, mirror)))}")
        own, taken = (sum(1 << cell for cell in cells) for cells in (moves[::2], moves))
        zone = (1 << self.plan.side**2) - 1 - taken
        return f">{self.write(' '.join([f'win - {own:x} {zone:x}', *answers]))}"

    def copy(self, part: Moves) -> str:
        shift = self.lines - HEADER_LINES
        with gzip.open(self.folder.file(part), "rt") as file:
            text = "".join(islice(file, HEADER_LINES, None))
        *steps, claim = re.sub(r"(?<=[>*])\d+", lambda n: str(int(n[0]) + shift), text).splitlines()
        if not claim.startswith("claim x "):
            sys.exit(f"X does not win after {self.plan.spelt(part)}; change the plan")
        for step in steps:
            self.write(step)
        return claim.removeprefix("claim x x:")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plan", type=Path, default=ROOT / "scripts" / "gomoku_plan.txt")
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--jobs", type=int, default=2, help="searches at once")
    parser.add_argument("--memory", default="8G", help="for each of them, and for the check")
    options = parser.parse_args()
    plan, nodes = Plan(options.plan), FIRST_NODES
    folder = Folder(options.folder, plan, options.memory, options.hours)
    with ThreadPoolExecutor(options.jobs) as pool:
        while folder.open_parts() and time.monotonic() < folder.deadline:
            list(pool.map(partial(folder.attempt, nodes), folder.open_parts()))
            nodes *= 4
    if left := folder.open_parts():
        sys.exit(f"Still open: {' '.join(map(plan.spelt, left))}. Run it again to go on.")
    with gzip.open(proof := folder.path / f"{plan.game}.proof.gz", "wt", compresslevel=6) as out:
        Joiner(folder, out).write_all()
    sys.exit(subprocess.call([folder.kinrow, "verify", proof, "--memory", options.memory]))


if __name__ == "__main__":
    main()
