#!/usr/bin/env python3
"""Regenerates the atlas in data/ and its tables in docs/atlas.md.

Games that the atlas already has are skipped, so a run that was cut off goes on where it stopped.
"""

import argparse
import math
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from project import ROOT, Row, build_kinrow, fill_in, markdown_table, read_rows, replace_file

ATLAS = ROOT / "data" / "atlas"
PUBLISHED = ROOT / "data" / "reference" / "published.csv"
RECTANGLES = [(r, c) for r in range(3, 6) for c in range(r, 9) if r * c <= 25]


@dataclass(frozen=True)
class Entry:
    sides: tuple[int, ...]
    k: int
    rule: str = ""

    @property
    def board(self) -> str:
        return "x".join(map(str, self.sides))

    @property
    def cells(self) -> int:
        return math.prod(self.sides)

    @property
    def game(self) -> str:
        return f"{self.board}k{self.k}" + (f"-{self.rule}" if self.rule else "")

    @property
    def counts(self) -> str:
        """Whether its games are counted, which must not depend on the machine."""
        return "no" if self.rule == "gravity" and self.cells > 30 else "yes"

    @property
    def plies(self) -> Path:
        return ATLAS / "plies" / f"{self.game}.csv"


FIVE_BY_SIX = Entry((5, 6), 4)
BEYOND_MEMORY = [Entry((4, 7), 4), FIVE_BY_SIX]
CUBES = [Entry((3, 3, 3), 3), Entry((3, 3, 3), 3, "misere")]
CONNECT_FOUR = Entry((6, 7), 4, "gravity")
WITH_MORE_TABLES = [FIVE_BY_SIX, CONNECT_FOUR]
MORE_TABLES = ["distances.csv", "openings.csv", "first_moves.csv", "longest_wins.csv"]

WITH_CHOICES = [Entry((5, 5), 4), Entry((6, 6), 4, "gravity")]

# Within the reach of a search from the empty board. The analyses of 4x9 and 5x6k4 must agree.
SEARCHED = [
    Entry((4, 9), 4, "gravity"),
    *(Entry(sides, 4) for sides in [(4, 8), (4, 9), (5, 6), (5, 7), (6, 6), (6, 7)]),
    *(Entry(sides, 5) for sides in [(5, 6), (5, 7), (6, 6), (6, 7), (6, 8), (6, 9), (6, 10)]),
    *(Entry(sides, 5) for sides in [(7, 7), (7, 8), (7, 9)]),
    *(Entry(sides, 4, "gravity") for sides in [(5, 8), (7, 6), (8, 6), (4, 10), (7, 7), (5, 9)]),
    *(Entry(sides, 4, "gravity") for sides in [(6, 8), (9, 6)]),
]
SEARCH_LIMITS = ["--timeout", "10m", "--memory", "12G"]

# Quantities of published.csv, and the term of each as awk finds it in a line of plies.csv.
SEQUENCES = {
    "classes per ply that x wins": "$1 % 2 ? $11 : $9",
    "classes per ply that o wins": "$1 % 2 ? $9 : $11",
    "classes per ply": "$7",
    "classes per ply that are finished": "$8",
}


def entries() -> Iterator[Entry]:
    def every_k(boards: list[tuple[int, ...]], rule: str) -> Iterator[Entry]:
        return (Entry(sides, k, rule) for sides in boards for k in range(3, max(sides) + 1))

    solids: list[tuple[int, ...]] = [(2, 2, 3), (2, 2, 4), (2, 3, 3)]
    for rule in ["", "misere", "maker", "torus"]:
        yield from every_k([*RECTANGLES, *solids], rule)
    yield from [*CUBES, *BEYOND_MEMORY]
    yield from every_k([*RECTANGLES], "exact")
    upright = {*RECTANGLES, *((c, r) for r, c in RECTANGLES)}
    yield from every_k(sorted((r, c) for r, c in upright if r * c <= 21), "gravity")
    large = [(r, c) for r in range(4, 10) for c in range(4, 10) if 21 < r * c <= 36]
    yield from (Entry(sides, 4, "gravity") for sides in large)
    yield CONNECT_FOUR


def analyze(kinrow: Path, game: str, folder: Path, *flags: str) -> None:
    command = [str(kinrow), "analyze", game, "--out", str(folder), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def save(summaries: dict[str, Row]) -> None:
    rows = [summaries[entry.game] for entry in entries() if entry.game in summaries]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    replace_file(ATLAS / "summary.csv", "".join(",".join(line) + "\n" for line in lines))


def confirmed_games(summaries: dict[str, Row]) -> dict[str, set[str]]:
    """The columns that outside sources confirm, by game. Any that they contradict is an error."""
    columns = {
        "winner": "winner",
        "winner and length": "winner length",
        "positions": "positions",
        "games": "games",
        "games won by x": "games_x",
        "games won by o": "games_o",
        "games drawn": "games_drawn",
    }
    confirmed: dict[str, set[str]] = {}
    for fact in read_rows(PUBLISHED):
        ours, column = summaries.get(fact["game"]), columns.get(fact["quantity"])
        if ours and column and all(ours.get(name) for name in column.split()):
            found = " ".join(ours[name] for name in column.split())
            if found != fact["value"]:
                sys.exit(f"{fact['game']}: {column} is {found}, but a source has {fact}")
            confirmed.setdefault(fact["game"], set()).add(column.split()[0])
    return confirmed


def winner_tables(summaries: dict[str, Row]) -> str:
    confirmed = confirmed_games(summaries)

    def verdict(entry: Entry) -> str:
        row, known = summaries.get(entry.game), confirmed.get(entry.game, set())
        if not row or row["winner"] == "unknown":
            return ""
        length = f" in {row['length']}" if row["length"] else ""
        text = "draw" if row["winner"] == "draw" else row["winner"].upper() + length
        marks = " ✓" * ("winner" in known) + " #" * bool(known - {"winner"})
        return text + marks + " †" * ("method" in row)

    tables = []
    for rule in dict.fromkeys(entry.rule for entry in entries()):
        listed = [*entries(), *SEARCHED]
        boards = {e.sides: e.board for e in listed if e.rule == rule and e.game in summaries}
        ks = sorted({entry.k for entry in entries() if entry.rule == rule})
        rows = [[name, *(verdict(Entry(b, k, rule)) for k in ks)] for b, name in boards.items()]
        table = markdown_table(["Board", *(f"K = {k}" for k in ks)], rows)
        tables.append(f"## {f'`{rule}`' if rule else 'Normal rules'}\n\n{table}")
    return "\n".join(tables)


def sequence_table() -> str:
    """The commands that it shows are run, and must give the published terms of 4x4."""

    def terms(program: str, entry: Entry) -> list[str]:
        return subprocess.check_output(["awk", "-F,", program, entry.plies], text=True).split()

    facts = {fact["quantity"]: fact for fact in read_rows(PUBLISHED) if fact["game"] == "4x4k4"}
    rows = []
    for quantity, term in SEQUENCES.items():
        fact, program = facts[quantity], f"NR > 1 {{ print {term} }}"
        if terms(program, Entry((4, 4), 4)) != fact["value"].split():
            sys.exit(f"4x4k4: `{program}` does not give {fact}")
        name = f"{fact['source'].removeprefix('OEIS ')}: {quantity}"
        command = f"`awk -F, '{program}' plies.csv`"
        rows.append([name, command, ", ".join(terms(program, Entry((5, 5), 5)))])
    return markdown_table(["Sequence", "Command", "Plies 0 to 25"], rows)


def add_choices(kinrow: Path, entry: Entry, files: list[Path]) -> None:
    folder = ROOT / "results" / "atlas" / f"{entry.game}-choices"
    analyze(
        kinrow, entry.game, folder, "--properties", "--book-plies", "none", "--count-games", "no"
    )
    for file in files:
        replace_file(file, (folder / file.name).read_text())
    shutil.rmtree(folder)


def searched_rows(kinrow: Path, afresh: bool) -> dict[str, Row]:
    table = ATLAS / "searched.csv"
    lines = [] if afresh or not table.exists() else table.read_text().splitlines(keepends=True)
    for entry in SEARCHED:
        if not any(line.startswith(f"{entry.game},") for line in lines):
            command = [str(kinrow), "solve", "--games", entry.game, *SEARCH_LIMITS]
            found = subprocess.check_output(command, text=True).splitlines(keepends=True)
            lines += found[1:] if lines else found
            replace_file(table, "".join(lines))
    return {row["game"]: row for row in read_rows(table)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-cells", type=int, default=25, help="42 is all, and takes hours")
    parser.add_argument("--afresh", action="store_true", help="solve known games again")
    options = parser.parse_args()
    kinrow, summary = build_kinrow(), ATLAS / "summary.csv"
    summaries = {row["game"]: row for row in read_rows(summary)} if summary.exists() else {}

    for entry in sorted(entries(), key=lambda entry: entry.cells):
        is_known = entry.game in summaries and entry.plies.exists() and not options.afresh
        if is_known or entry.cells > options.max_cells:
            continue
        print(entry.game, file=sys.stderr)
        # A fixed folder, in which a run through blocks can resume.
        folder = ROOT / "results" / "atlas" / entry.game
        analyze(kinrow, entry.game, folder, "--book-plies", "none", "--count-games", entry.counts)
        replace_file(entry.plies, (folder / "plies.csv").read_text())
        [summaries[entry.game]] = read_rows(folder / "summary.csv")
        for table in MORE_TABLES if entry in WITH_MORE_TABLES else []:
            replace_file(ATLAS / entry.game / table, (folder / table).read_text())
        save(summaries)
        shutil.rmtree(folder)

    for entry in (entry for entry in WITH_CHOICES if entry.cells <= options.max_cells):
        files = [ATLAS / entry.game / name for name in ["choices.csv", "choices_by_value.csv"]]
        if options.afresh or not all(file.exists() for file in files):
            add_choices(kinrow, entry, files)

    complete = ROOT / "data" / "3x3k3"
    if options.afresh or not (complete / "manifest.json").exists():
        shutil.rmtree(complete, ignore_errors=True)
        analyze(kinrow, "3x3k3", complete, "--properties")
    searched = searched_rows(kinrow, options.afresh)
    for game in searched.keys() & summaries.keys():
        if any(searched[game][key] != summaries[game][key] for key in ["winner", "length"]):
            sys.exit(f"{game}: the search has {searched[game]}, but the analysis {summaries[game]}")
    fill_in(ROOT / "docs" / "atlas.md", "winners", winner_tables(searched | summaries))
    fill_in(ROOT / "docs" / "atlas.md", "sequences", sequence_table())


if __name__ == "__main__":
    main()
