#!/usr/bin/env python3
"""Times mapwise's transfers and kernels against their peers, on a machine with an NVIDIA GPU."""
import argparse
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

from timing import MI, Timing, measurements_of, on_cores, output_of, print_table, ratio

SIZE = 128 * MI
WORKLOADS = ["vecadd", "saxpy", "dot", "copy", "reverse", "tile", "stencil"]


def compare(build: Path, *options: Any, cores: int = 0, boost: bool = False) -> list[dict[str, Any]]:
    """The driver checks every result itself, and fails on a wrong one."""
    results = json.loads(output_of([*on_cores(cores), *[build / "bin/mapwise", "boost", "--"] * boost,
                                    build / "bin/mapwise", "compare", "--format=json", *options]))
    if results["device"]["kind"] == "host":
        sys.exit("this build of mapwise reaches no GPU")
    for row in results["results"]:
        row["card"] = results["device"]["name"]
        if row["status"] != "ok":
            sys.exit(f"{row['workload']} under {row['variant']}: {row.get('reason')}")
    return list(results["results"])


def seconds(row: dict[str, Any]) -> Timing:
    return Timing.from_results(row["seconds"])


def peers(build: Path, repeat: int) -> None:
    def vecadd(variant: str, *options: Any, **how: Any) -> dict[str, Any]:
        return compare(build, "--workload=vecadd", f"--variant={variant}", f"--size={SIZE}",
                       "--steps=1", f"--repeat={repeat}", *options, **how)[0]

    times = measurements_of([build / "bench/cuda_transfers", SIZE, repeat])
    for module in filter(importlib.util.find_spec, ["torch", "cupy"]):
        times |= measurements_of([sys.executable, Path(__file__).with_name("python_peers.py"),
                                  module, SIZE, repeat])
    floor = times.pop("floor")
    streams = {name: times.pop(name) for name in list(times) if name.startswith("CUDA streams")}
    row = vecadd("pipelined")
    ours, pinned = seconds(row), seconds(vecadd("pipelined", "--host-memory=pinned"))
    pageable = times | {
        "OpenMP map, used range (minimal)": seconds(vecadd("minimal")),
        "the same under `mapwise boost`": seconds(vecadd("minimal", boost=True)),
        "mapwise": ours,
        "mapwise, first call": Timing.of([row["first_seconds"]]),
        "mapwise, 4 cores": seconds(vecadd("pipelined", cores=4)),
        "mapwise, 2 cores": seconds(vecadd("pipelined", cores=2)),
        "host loop, no GPU": Timing.from_results(row["host_seconds"])}
    print_table(
        f"vecadd on 64 Mi of 128 Mi elements, {row['card']}, {len(os.sched_getaffinity(0))} cores",
        ["how", "arrays", "ms", "time against mapwise"],
        [[name, "pageable", time, ratio(time, ours)] for name, time in pageable.items()]
        + [[name, "pinned", time, ratio(time, pinned)] for name, time in
           (streams | {"mapwise": pinned, "floor: the copies alone": floor}).items()])

    minimal, tiny = map(seconds, compare(build, "--workload=vecadd", "--size=100", "--steps=1",
                                         "--variant=minimal,pipelined", "--repeat=201"))
    print_table("vecadd on 50 elements", ["minimal, ms", "mapwise, ms", "speed"],
                [[minimal, tiny, ratio(minimal, tiny)]])


def library(build: Path, repeat: int) -> None:
    def measure(what: str, *before: Any) -> dict[str, Timing]:
        return measurements_of([*before, build / "bench/library", what, SIZE // 2, 3 * repeat])

    ours = measure("copies") | measure("kernels")
    boosted = measure("kernels", build / "bin/mapwise", "boost", "--")
    cuda = measurements_of([build / "bench/cuda_kernels", SIZE // 2, 3 * repeat])
    print_table("Copies of 256 MiB, pageable",
                ["direction", "omp_target_memcpy, ms", "mapwise, ms", "speed"],
                [[way, plain := ours[f"{way}, omp_target_memcpy"], fast := ours[f"{way}, mapwise"],
                  ratio(plain, fast)] for way in ["up", "down"]])
    print_table("Kernels on 64 Mi resident elements: a launch and the wait for it",
                ["workload", "mapwise, ms", "boosted, ms", "CUDA, ms", "CUDA with vectors, ms",
                 "with vectors and a sleeping wait, ms", "time against CUDA", "boosted, against CUDA"],
                [[name, time := ours[f"{name}, mapwise"], fast := boosted[f"{name}, mapwise"],
                  plain := cuda[f"{name}, CUDA"],
                  cuda[f"{name}, CUDA with vectors"], cuda[f"{name}, CUDA with vectors, sleeping"],
                  ratio(time, plain), ratio(fast, plain)] for name in WORKLOADS])


def size_row(build: Path, repeat: int, size: int, steps: int) -> list[str]:
    slow = size * steps > 512 * MI
    names = ["pipelined", "persistent"]
    # `minimal` takes `steps` times as long as for one step, which is measured.
    names += ["minimal"] if size >= 16 * MI and not (slow and steps > 1) else []
    runs = 1 if slow else 3 if size > MI else 5 * repeat
    found = {(row["workload"], row["variant"]): seconds(row) for row in compare(
        build, f"--size={size}", "--offset=7", f"--steps={steps}", f"--repeat={runs}",
        f"--variant={','.join(names)}")}
    cells = [f"{size:,}", str(steps)]
    for name in ["persistent", "minimal"]:
        ratios = sorted((found[w, name] / found[w, "pipelined"], w) for w in WORKLOADS if name in names)
        cells.append(f"{ratios[0][0]:.2f}x ({ratios[0][1]}) to {ratios[-1][0]:.2f}x" if ratios else "")
    return cells


def sizes(build: Path, repeat: int, largest: int) -> None:
    """The odd sizes and offsets keep every range off all alignments."""
    print_table("Speed of pipelined on all workloads, from the worst to the best",
                ["elements", "steps", "against persistent", "against minimal"],
                (size_row(build, repeat, size + 3, steps)
                 for size in (1 << 10, 1 << 15, MI, 16 * MI, 128 * MI, 1024 * MI) if size <= largest
                 for steps in (1, 20)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="after `make bench`")
    parser.add_argument("--repeat", type=int, default=7)
    parser.add_argument("--largest", type=int, default=1024 * MI, help="in elements")
    options = parser.parse_args()
    peers(options.build, options.repeat)
    library(options.build, options.repeat)
    sizes(options.build, options.repeat, options.largest)


if __name__ == "__main__":
    main()
