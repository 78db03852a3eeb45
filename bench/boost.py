#!/usr/bin/env python3
"""Times programs with and without `mapwise boost`, in turns, on a machine with an NVIDIA GPU."""
import argparse
import re
import shlex
import sys
from pathlib import Path
from typing import Any, Sequence

from timing import MI, Runs, Timing, on_cores, print_table, ratio

# The name, then the arguments of boost_regions, and the cores to use (0 for all).
SIZES = [("256 MiB", 256 * MI, 8, "pageable", 0),
         ("16 MiB", 16 * MI, 60, "pageable", 0),
         ("1 MiB", MI, 600, "pageable", 0),
         ("64 KiB", 1 << 16, 1500, "pageable", 0),
         ("50 elements", 200, 3000, "pageable", 0),
         ("256 MiB, pinned", 256 * MI, 8, "pinned", 0)]
HARD_CASES = [("100 MB and 12 bytes, unaligned", 100_000_012, 10, "unaligned", 0),
              ("3 MB and 4 bytes, unaligned", 3_000_004, 200, "unaligned", 0),
              ("64 MiB, into untouched memory", 64 * MI, 8, "untouched", 0),
              ("64 MiB, `tofrom` of untouched memory", 64 * MI, 6, "only-read", 0),
              ("64 MiB, on 2 cores", 64 * MI, 10, "pageable", 2),
              ("1 MiB, on 2 cores", MI, 400, "pageable", 2),
              ("64 MiB, on 1 core", 64 * MI, 10, "pageable", 1),
              ("16 MiB, in turn with loops on all cores", 16 * MI, 40, "in-turn", 0),
              ("16 MiB, beside loops on all cores", 16 * MI, 40, "busy", 0),
              ("16 MiB, beside loops on both of 2 cores", 16 * MI, 40, "busy", 2),
              ("50 elements, beside loops on all cores", 200, 1000, "busy", 0),
              ("256 MiB, resident", 256 * MI, 1000, "resident", 0),
              ("64 MiB, pinned, `nowait` in 8 parts", 64 * MI, 40, "nowait", 0)]


def in_turn(build: Path, repeat: int, command: Sequence[Any], cores: int = 0) -> tuple[Runs, Runs]:
    plain = Runs([*on_cores(cores), *command])
    boosted = Runs([*on_cores(cores), build / "bin/mapwise", "boost", "--", *command])
    for run in [plain, boosted] * repeat:
        run.add()
    return plain, boosted


def region_row(build: Path, repeat: int, case: tuple[str, int, int, str, int]) -> list[Any]:
    name, size, count, how, cores = case
    runs = in_turn(build, repeat, [build / "bench/boost_regions", size, count, how], cores)
    if runs[0].answer != runs[1].answer:
        sys.exit(f"{name}: boost changed the result")
    plain, boosted = (Timing.of([seconds / count for seconds in run.loop_seconds]) for run in runs)
    return [name, plain, boosted, ratio(plain, boosted), ratio(runs[0].time, runs[1].time)]


def program_row(build: Path, repeat: int, command: str) -> list[Any]:
    plain, boosted = in_turn(build, repeat, shlex.split(command))
    return [f"`{command}`", plain.time, boosted.time, ratio(plain.time, boosted.time)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="after `make bench`")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--only", default="", help="only the rows whose name matches this pattern")
    parser.add_argument("commands", nargs="*", help="programs of your own to time instead, each in quotes")
    options = parser.parse_args()
    if options.commands:
        print_table("Whole programs", ["command", "plain, ms", "boosted, ms", "speed"],
                    (program_row(options.build, options.repeat, command) for command in options.commands))
    else:
        cases = [case for case in SIZES + HARD_CASES if re.search(options.only, case[0])]
        print_table("A region that maps two arrays up and one down",
                    ["each array", "plain, ms", "boosted, ms", "speed", "speed of the whole program"],
                    (region_row(options.build, options.repeat, case) for case in cases))


if __name__ == "__main__":
    main()
