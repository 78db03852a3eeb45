#!/usr/bin/env python3
"""Times `mapwise trace` and `mapwise audit`, report included, against the plain program."""
import argparse
import shutil
import sys
from pathlib import Path
from typing import Any, Sequence

from timing import Runs, Timing, print_table, ratio


def in_turn(repeat: int, *commands: Sequence[Any]) -> list[Runs]:
    runs = [Runs(command) for command in commands]
    for run in runs * repeat:
        run.add()
    if len({run.answer for run in runs}) > 1:
        sys.exit(f"the answers of {commands} differ")
    return runs


def trace(build: Path, repeat: int, gpu: bool) -> None:
    loads: list[tuple[str, list[Any]]] = [
        ("40 regions, three 64 MiB maps", ["large_regions", 40, 64])]
    if gpu:
        loads += [("the same, pinned", ["large_regions", 40, 64, "pinned"])]
    else:
        loads += [("200,000 regions, three small maps", ["tiny_regions", 200_000]),
                  ("2 million such regions", ["tiny_regions", 2_000_000])]
    rows = []
    for name, (program, *arguments) in loads:
        command = [build / "bench" / program, *arguments]
        plain, traced = in_turn(repeat, command, [build / "bin/mapwise", "trace", "--", *command])
        rows.append([name, plain.time, traced.time, f"{traced.mib - plain.mib:+.1f}",
                     f"{Timing.of(traced.loop_seconds) / Timing.of(plain.loop_seconds):.2f}x",
                     ratio(traced.time, plain.time)])
    print_table("trace", ["load", "plain, ms", "traced, ms", "MiB", "the loop alone", "time"], rows)


def audit(build: Path, repeat: int) -> None:
    loads: list[tuple[str, list[Any]]] = [
        ("stencil, 512 x 512, 2,000 sweeps", ["stencil", 512, 2000]),
        ("stencil, 2048 x 2048, 200 sweeps", ["stencil", 2048, 200]),
        ("the same, ten times the cells", ["stencil", 6476, 200]),
        ("vector add, 40 regions of 16 MiB arrays", ["large_regions", 40, 16]),
        ("the same, ten times the size", ["large_regions", 40, 160]),
        ("10,000 live mappings", ["many_mappings", 10_000]),
        ("200,000 live mappings", ["many_mappings", 200_000])]
    if (build / "bench/stencil_fortran").exists():
        loads += [("Fortran stencil, 2048 x 2048, 200 sweeps", ["stencil_fortran", 2048, 200])]
    rows = []
    for name, (program, *arguments) in loads:
        command = [build / "bench" / program, *arguments]
        plain, audited = in_turn(repeat, command, [
            build / "bin/mapwise", "audit", "--", build / f"bench/{program}-audit", *arguments])
        valgrind = ""
        if shutil.which("valgrind") and "ten times" not in name and "mappings" not in name:
            valgrind = f"{in_turn(1, ['valgrind', *command])[0].time / audited.time:.1f}x"
        rows.append([name, plain.time, audited.time, f"{audited.mib / plain.mib:.2f}x", valgrind,
                     ratio(audited.time, plain.time)])
    print_table("audit", ["load", "plain, ms", "audited, ms", "memory", "speed against memcheck",
                          "time"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="after `make bench`")
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--gpu", action="store_true", help="the loads for a build with a GPU")
    options = parser.parse_args()
    trace(options.build, options.repeat, options.gpu)
    if not options.gpu:
        audit(options.build, options.repeat)


if __name__ == "__main__":
    main()
