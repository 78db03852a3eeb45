"""The floor is a property of what a program computes: the same under every right mapping, and never more
than one of them moves. Each seed is a series of loops over ranges of an array of its own."""
import os
import random
from dataclasses import dataclass

import pytest

N, HOST = 600, -1
SEEDS = range(int(os.environ.get("MAPWISE_SEEDS", 8)))
SIZES = {"unsigned char": 1, "unsigned": 4, "unsigned long": 8}
STORAGES = ["{type} *{name} = calloc(N, sizeof *{name});", "{type} {name}[N] = {{0}};",
            "static {type} {name}[N];"]


@dataclass
class Loop:
    side: int  # HOST, or a device.
    elements: range
    reads: bool
    writes: bool

    def code(self, name, clause=""):
        read = f"sum += {name}[i] * (i + 1);" * self.reads
        write = f"{name}[i] = sum + i;" * self.writes
        directive = f"#pragma omp target device({self.side}) map(sum) {clause}\n" * (self.side != HOST)
        return (f"{directive}for (int i = {self.elements.start}; i < {self.elements.stop}; "
                f"i += {self.elements.step}) {{ {read} {write} }}")


class Scenario:
    def __init__(self, seed):
        draw = random.Random(seed)
        self.name, self.type = f"a{seed}", draw.choice(list(SIZES))
        self.declaration = draw.choice(STORAGES).format(type=self.type, name=self.name)
        self.devices = [0] if seed % 3 else [0, 1]
        self.steps = draw.choice([1, 2, 12])
        self.loops = [self.draw_loop(draw, side)
                      for side in draw.sample([HOST, HOST, *self.devices * 3], 4)]

    @staticmethod
    def draw_loop(draw, side):
        first = draw.choice([0, draw.randrange(N // 2)])
        end = draw.choice([N, draw.randrange(first + 1, N)])
        return Loop(side, range(first, end, draw.choice([1, 1, 3])),
                    *draw.choice([(True, False), (False, True), (True, True)]))

    def floor(self):
        """Counts, for each element, the sides that read a value which they do not have yet."""
        holders, crossings = [{HOST} for _ in range(N)], 0
        for loop in self.loops * self.steps:
            for i in loop.elements:
                crossings += loop.reads and loop.side not in holders[i]
                holders[i] = {loop.side} if loop.writes else holders[i] | {loop.side}
        return crossings * SIZES[self.type]

    def section(self, loop):
        return f"{self.name}[{loop.elements.start}:{loop.elements[-1] + 1 - loop.elements.start}]"

    def whole_arrays(self, loop):
        return loop.code(self.name, f"map(tofrom: {self.name}[0:N])")

    def least_ranges(self, loop):
        kind = "to" if not loop.writes else "tofrom" if loop.reads or loop.elements.step > 1 else "from"
        return loop.code(self.name, f"map({kind}: {self.section(loop)})")

    def updates(self, loop):
        if loop.side == HOST:
            return loop.code(self.name)
        update = f"#pragma omp target update device({loop.side})"
        return "\n".join([f"{update} to({self.section(loop)})",
                          loop.code(self.name, f"map(alloc: {self.name}[0:N])"),
                          f"{update} from({self.section(loop)})" * loop.writes])

    def code(self, mapping):
        regions = [f"#pragma omp target data device({device}) map(alloc: {self.name}[0:N])"
                   for device in self.devices if mapping == "updates"]
        return "\n".join(["{", self.declaration, *regions,
                          f"for (int step = 0; step < {self.steps}; step++) {{",
                          *map(getattr(self, mapping), self.loops), "}}"])


@pytest.mark.parametrize("mapping", ["whole_arrays", "least_ranges", "updates"])
def test_the_floor_is_the_same_under_each_mapping_and_none_moves_less(here, mapping):
    scenarios = [Scenario(seed) for seed in SEEDS]
    app = here.build("audit", "\n".join([
        "#include <stdio.h>", "#include <stdlib.h>", f"enum {{ N = {N} }};", "int main(void) {",
        "unsigned long sum = 1;", *(each.code(mapping) for each in scenarios), 'printf("%lu", sum);', "}"]))
    profile = here.profile("audit", app)
    arrays = {array["name"]: array for array in profile["arrays"]}
    needed = {name: array["h2d_needed"] + array["d2h_needed"] for name, array in arrays.items()}
    assert {each.name: needed[each.name] for each in scenarios} == {
        each.name: each.floor() for each in scenarios}
    assert profile["summary"]["needed_bytes"] == sum(needed.values())
    for name, array in arrays.items():
        assert array["h2d_bytes"] >= array["h2d_needed"] and array["d2h_bytes"] >= array["d2h_needed"], name
