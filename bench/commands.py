#!/usr/bin/env python3
"""Times each command of mapwise on a small and a large input, from its start to its exit."""
import argparse
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from timing import Runs, output_of, print_table

SMALL, LARGE, RANKS = 10, 1000, 1000


def program_with(kernels: int) -> str:
    """Each kernel has three clauses of its own, and every one of them has findings."""
    lines = []
    for k in range(kernels):
        lines += [f"__attribute__((noinline)) void f{k}(double *a, double *b, double *c) {{",
                  f"#pragma omp target map(to: a[0:{200 + k}], b[0:{200 + k}]) map(c[0:{200 + k}])",
                  "for (int i = 0; i < 100; i++) c[i] += a[i] + b[i] + 1; }"]
    return "\n".join([*lines, f"double a[{200 + kernels}], b[{200 + kernels}], c[{200 + kernels}];",
                      "int main(void) { for (int step = 0; step < 3; step++) {",
                      *(f"f{k}(a, b, c);" for k in range(kernels)), "} }"])


def prepare(mapwise: Path) -> None:
    for kernels in (SMALL, 100, LARGE):
        Path(f"{kernels}.c").write_text(program_with(kernels))
        output_of([mapwise, "cc", "-O2", f"{kernels}.c", "-o", kernels])
        output_of([mapwise, "audit", "-o", f"{kernels}.json", "--", f"./{kernels}"])
    for kernels in (SMALL, 100):
        for rank in range(RANKS):
            shutil.copy(f"{kernels}.json", f"{kernels}.{rank}.json")


def cases() -> list[tuple[str, list[list[Any]]]]:
    def on_programs(words: str) -> list[list[Any]]:
        return [list(words.format(kernels).split()) for kernels in (SMALL, LARGE)]

    return [
        ("`run`, 1,000 and 16 Mi elements", [["run", "--size", size] for size in (1000, "16Mi")]),
        ("`compare`, 1,000 and 1 Mi elements", [["compare", "--size", size] for size in (1000, "1Mi")]),
        ("`sweep --over steps`, the same",
         [["sweep", "--over=steps", "--size", size] for size in (1000, "1Mi")]),
        (f"`cc`, {SMALL} and {LARGE:,} kernels", on_programs("cc -O2 {0}.c -o {0}")),
        ("`trace -o`, the same", on_programs("trace -o out.json -- ./{0}")),
        ("`audit -o`, the same", on_programs("audit -o out.json -- ./{0}")),
        (f"`fix`, {SMALL} and 100 kernels",
         [["fix", "-o", "out.patch", "--", f"./{kernels}"] for kernels in (SMALL, 100)]),
        (f"`report`, {SMALL} and {LARGE:,} kernels", on_programs("report {0}.json")),
        ("`report --all`, as HTML", on_programs("report --all --format=html {0}.json")),
        ("`diff`, the same", on_programs("diff {0}.json {0}.json")),
        (f"`report`, {RANKS:,} files of {SMALL} and of 100 kernels",
         [["report", *(f"{kernels}.{rank}.json" for rank in range(RANKS))] for kernels in (SMALL, 100)])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    mapwise = options.build.resolve() / "bin/mapwise"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare(mapwise)
        rows = []
        for name, commands in cases():
            small, large = (Runs([mapwise, *command]) for command in commands)
            for runs in [small, large] * options.repeat:
                runs.add()
            rows.append([name, small.time, large.time, f"{large.mib:.0f}"])
    print_table("Commands", ["command", "small, ms", "large, ms", "large, MiB"], rows)


if __name__ == "__main__":
    main()
