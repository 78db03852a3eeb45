"""What the benchmark scripts share: running programs, and tables of times."""
from __future__ import annotations

import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from typing import Any, Iterable, Sequence

MI = 1 << 20


@dataclass(frozen=True)
class Timing:
    median: float
    low: float
    high: float

    @staticmethod
    def of(seconds: Sequence[float]) -> Timing:
        return Timing(statistics.median(seconds), min(seconds), max(seconds))

    @staticmethod
    def from_results(seconds: dict[str, float]) -> Timing:
        return Timing(seconds["median"], seconds["min"], seconds["max"])

    def __truediv__(self, other: Timing) -> float:
        return self.median / other.median

    def __str__(self) -> str:
        ms = self.median * 1e3
        return f"{ms:{',.0f' if ms >= 99.95 else '#.3g'}} ±{50 * (self.high - self.low) / self.median:.0f}%"


@dataclass
class Runs:
    """A command that is timed from outside. It may end its output with "loop SECONDS"."""
    command: Sequence[Any]
    seconds: list[float] = field(default_factory=list)
    loop_seconds: list[float] = field(default_factory=list)
    mib: float = 0
    answer: str = ""

    def add(self) -> None:
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in self.command], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            self.answer, _, loop = process.stdout.read().partition("\nloop ")
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{self.command} failed")
        self.seconds.append(time.perf_counter() - start)
        self.loop_seconds.append(float(loop or self.seconds[-1]))
        self.mib = max(self.mib, usage.ru_maxrss / 1024)

    @property
    def time(self) -> Timing:
        return Timing.of(self.seconds)


def on_cores(count: int) -> list[str]:
    """The words before a command that keep it to so many cores; none for 0."""
    cores = sorted(os.sched_getaffinity(0))[:count]
    return ["taskset", "-c", ",".join(map(str, cores))] if count else []


def output_of(command: Sequence[Any]) -> str:
    """Ends the benchmark if the command fails."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def measurements_of(command: Sequence[Any]) -> dict[str, Timing]:
    """Runs a program that prints one line of JSON for each checked measurement."""
    lines = [json.loads(line) for line in output_of(command).splitlines()]
    for line in lines:
        if not line["right"]:
            sys.exit(f"{line['name']} gave a wrong result")
    return {line["name"]: Timing.of(line["seconds"]) for line in lines}


def ratio(first: Timing, second: Timing) -> str:
    return f"{first / second:.2f}x"


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n### {title}\n")
    for row in itertools.chain([columns, ["---"] * len(columns)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
