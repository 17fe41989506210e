#!/usr/bin/env python3
"""Records the tasks of one analysis, and replays them as if there were more cores.

This is a simulation. A task takes as long as it did by itself, and starting it is free: memory
bandwidth, shared caches and the cost of waking a thread are all left out.
"""

import argparse
import heapq
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from project import build_kinrow


@dataclass
class Task:
    """Works for `seconds[0]`, waits for all of `forks[0]`, works for `seconds[1]`, and so on."""

    seconds: list[float] = field(default_factory=list)
    forks: list[list["Task"]] = field(default_factory=list)


@dataclass
class Running:
    task: Task
    parent: "Running | None"
    step: int = 0
    waiting_for: int = 0


def parse(lines: Iterable[str], began: int, ended: int) -> Task:
    """Reads the marks that src/support/task_log.rs describes, of a process with these times."""
    open_tasks, last = [Task()], began
    for line in lines:
        mark, now = line[0], int(line[1:])
        task, seconds, last = open_tasks[-1], (now - last) / 1e9, now
        if mark == "(":
            task.seconds.append(seconds)
            task.forks.append([])
            open_tasks.append(Task())
        elif mark == "|":
            task.seconds.append(seconds)
            open_tasks[-2].forks[-1].append(task)
            open_tasks[-1] = Task()
        else:
            open_tasks.pop()
    if len(open_tasks) != 1 or not open_tasks[0].forks:
        raise ValueError("the log of tasks is empty or cut short")
    open_tasks[0].seconds.append((ended - last) / 1e9)
    return open_tasks[0]


def replay(run: Task, cores: int) -> float:
    """The seconds that it takes, if an idle core begins the task that has waited longest."""
    now, started = 0.0, 0
    ready = deque([Running(run, None)])
    busy: list[tuple[float, int, Running]] = []
    while ready or busy:
        while ready and len(busy) < cores:
            job, started = ready.popleft(), started + 1
            heapq.heappush(busy, (now + job.task.seconds[job.step], started, job))
        now, _, job = heapq.heappop(busy)
        if job.step < len(job.task.forks):
            children = job.task.forks[job.step]
            job.step, job.waiting_for = job.step + 1, len(children)
            ready.extend([Running(child, job) for child in children] or [job])
        elif job.parent:
            job.parent.waiting_for -= 1
            if job.parent.waiting_for == 0:
                ready.appendleft(job.parent)
    return now


def record(kinrow: Path, arguments: list[str], cores: int) -> Task:
    """The work is cut as for so many `cores`, but runs on one."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "tasks")
        command = [str(kinrow), "analyze", *arguments, "--threads", str(cores)]
        one_core = {min(os.sched_getaffinity(0))}
        began = time.time_ns()
        subprocess.run(
            [*command, "--out", str(Path(folder, "results"))],
            env=os.environ | {"KINROW_TASK_LOG": str(log)},
            preexec_fn=lambda: os.sched_setaffinity(0, one_core),
            stdout=subprocess.DEVNULL,
            check=True,
        )
        ended = time.time_ns()
        return parse(log.read_text().splitlines(), began, ended)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyze", nargs=argparse.REMAINDER, help="a game, and flags of analyze")
    options = parser.parse_args()
    kinrow = build_kinrow()
    for cores in [16, 64]:
        try:
            run = record(kinrow, options.analyze, cores)
        except (subprocess.CalledProcessError, OSError, ValueError) as error:
            sys.exit(str(error))
        alone, serial = replay(run, 1), sum(run.seconds)
        gain = alone / replay(run, cores)
        print(
            f"{cores} cores: a gain of {gain:.1f}; {serial / alone:.1%} of {alone:.1f} s is serial"
        )


if __name__ == "__main__":
    main()
