"""Generated programs: the findings match the known truth, and the advice can be applied blindly."""
import random
from dataclasses import dataclass

import pytest
from conftest import moved

LAYOUTS = ["kernel", "region", "region and inner maps", "enter and exit", "updates"]


@dataclass
class Array:
    name: str
    type: str
    row: int  # Elements in a row; 1 for a plain array.
    rows: int
    mapped: range  # In rows.
    used: range  # In elements.
    use: str
    layout: str
    steps: int

    @staticmethod
    def at_random(name, draw):
        row, rows = draw.choice([1, 1, 1, 6]), draw.randint(80, 300)
        mapped = range(draw.choice([0, draw.randint(0, 20)]), rows - draw.choice([0, 9]))
        low, high = mapped.start * row, mapped.stop * row
        first = draw.choice([low, draw.randint(low, high - 30)])
        end = draw.choice([high, draw.randint(first + 25, high)])
        return Array(name, draw.choice(["unsigned char", "short", "int", "double"]), row, rows,
                     mapped, range(first, end, draw.choice([1, 1, 1, 2, 7])),
                     draw.choice(["read", "write", "update", "none"]), draw.choice(LAYOUTS),
                     draw.randint(1, 3))

    def needed(self):
        """The whole rows around the used elements."""
        return range(self.used[0] // self.row, self.used[-1] // self.row + 1)

    def lines(self):
        """Each directive is a line of its own that ends in its one clause."""
        item = f"{self.name}[{self.mapped.start}:{len(self.mapped)}]"
        element = f"{self.name}[i]"
        if self.row > 1:
            item += f"[0:{self.row}]"
            element = f"{self.name}[i / {self.row}][i % {self.row}]"
        body = {"read": f"sum += {element} * (i + 1);", "write": f"{element} = i % 50 + step;",
                "update": f"{element} = {element} / 2 + 60;",
                "none": f"if (argc > 9) sum += {element};"}[self.use]
        own = f" map(tofrom: {item})" if self.layout in ("kernel", "region and inner maps") else ""
        loop = [f"for (int step = 0; step < {self.steps}; step++) {{",
                f"#pragma omp target teams distribute parallel for reduction(+: sum){own}",
                f"for (int i = {self.used.start}; i < {self.used.stop}; i += {self.used.step}) "
                f"{{ {body} }}", "}"]
        if self.layout == "kernel":
            return loop
        if self.layout == "enter and exit":
            return [f"#pragma omp target enter data map(to: {item})", *loop,
                    f"#pragma omp target exit data map(from: {item})"]
        if self.layout == "updates":
            return [f"#pragma omp target data map(alloc: {item})", "{",
                    f"#pragma omp target update to({item})", *loop,
                    f"#pragma omp target update from({item})", "}"]
        return [f"#pragma omp target data map(tofrom: {item})", *loop]


def source_of(arrays):
    lines = ["#include <stdio.h>", "#include <stdlib.h>", "int main(int argc, char **argv) {",
             "double sum = 0;"]
    for array in arrays:
        name, count = array.name, array.rows * array.row
        lines += [f"{array.type} (*{name}){f'[{array.row}]' * (array.row > 1)} = "
                  f"malloc({count} * sizeof({array.type})); "
                  f"for (int i = 0; i < {count}; i++) (({array.type} *){name})[i] = i * 7 % 101;",
                  *array.lines(),
                  f"for (int i = 0; i < {count}; i++) sum += (({array.type} *){name})[i] * (i + 3);",
                  'printf("%.1f\\n", sum);']
    return [*lines, "}"]


def with_advice(lines, findings):
    lines = list(lines)
    for finding in findings:
        line = lines[finding["line"] - 1]
        start = line.rindex(" ", 0, line.rindex("(")) + 1
        lines[finding["line"] - 1] = line[:start] + finding["suggestion"]
    return lines


def advice_in(profile):
    assert all(finding["severity"] == "waste" for finding in profile["findings"])
    return [finding for finding in profile["findings"]
            if finding["kind"] in ("oversized-range", "unused-variable", "wrong-direction")]


def check_truth(array, findings):
    kinds = {finding["kind"] for finding in findings}
    if array.use == "none":
        assert kinds == {"wrong-direction" if array.layout == "updates" else "unused-variable"} \
            | ({"wrong-direction"} if array.layout == "enter and exit" else set())
        return
    # An update need not send the first and last element that a kernel writes, only the gaps between.
    sends_gaps = (array.use, array.layout, array.row) == ("write", "updates", 1) and array.used.step > 1
    assert ("oversized-range" in kinds) == (array.needed() != array.mapped or sends_gaps) \
        or "wrong-direction" in kinds
    if array.use != "write":
        assert ("wrong-direction" in kinds) == (array.use == "read")
    elif array.used.step > 1:
        assert "wrong-direction" not in kinds
    for finding in findings:
        if finding["kind"] == "oversized-range" and finding["wasted_bytes"] \
                and array.layout != "updates":
            assert finding["used"] == [array.used[0], array.used[-1] - array.used[0] + 1]


@pytest.mark.parametrize("seed", [*range(8), 109])
def test_advice_keeps_the_output_and_leaves_nothing_to_advise(here, seed):
    draw = random.Random(seed)
    arrays = [Array.at_random(f"array{number}", draw) for number in range(20)]
    lines = source_of(arrays)
    before = here.profile("audit", here.build("audit", "\n".join(lines)))
    advice = advice_in(before)
    for array in arrays:
        check_truth(array, [finding for finding in advice if finding["variable"] == array.name])

    advised = "\n".join(with_advice(lines, advice))
    after = here.profile("audit", here.build("audit", advised, output="advised"))
    assert after["run"].stdout == before["run"].stdout
    assert sum(moved(after["totals"])) < sum(moved(before["totals"]))
    assert advice_in(after) == []
