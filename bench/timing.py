"""What the benchmark scripts share: running programs, and tables of times and targets."""
from __future__ import annotations

import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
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
        return f"{self.median * 1e3:.4g} ±{50 * (self.high - self.low) / self.median:.0f}%"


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


def at_least(ratio: float, target: float) -> list[str]:
    return [f"{ratio:.2f}x", f"at least {target:g}x", "met" if ratio >= target else "MISSED"]


def at_most(ratio: float, target: float) -> list[str]:
    return [f"{ratio:.2f}x", f"at most {target:g}x", "met" if ratio <= target else "MISSED"]


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n### {title}\n")
    for row in [columns, ["---"] * len(columns), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
