"""Generated programs: the findings match the known truth, and the advice can be applied blindly."""
import math
import os
import random
from dataclasses import dataclass

import pytest
from conftest import moved

pytestmark = pytest.mark.sanitized
SIZES = {"unsigned char": 1, "short": 2, "int": 4, "double": 8}
# MAPWISE_SEEDS=200 tries that many programs in place of the usual few.
SEEDS = range(int(os.environ["MAPWISE_SEEDS"])) if "MAPWISE_SEEDS" in os.environ else None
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
        return Array(name, draw.choice(list(SIZES)), row, rows,
                     mapped, range(first, end, draw.choice([1, 1, 1, 2, 7])),
                     draw.choice(["read", "write", "update", "none"]), draw.choice(LAYOUTS),
                     draw.randint(1, 3))

    def is_oversized(self):
        """Whether a tenth lies outside the whole rows around the used elements, once their start is as
        aligned as the section's."""
        first, end = self.used[0] // self.row, self.used[-1] // self.row + 1
        first -= (first - self.mapped.start) % (16 // math.gcd(16, self.row * SIZES[self.type]))
        return (len(self.mapped) - (end - first)) * self.row >= len(self.mapped) * self.row // 10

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
    answers = {(finding["line"], finding["suggestion"]) for finding in findings if "suggestion" in finding}
    assert len(answers) == len(dict(answers)), "one line has two answers"
    for number, suggestion in answers:
        line = lines[number - 1]
        lines[number - 1] = line[:line.rindex(" ", 0, line.rindex("(")) + 1] + suggestion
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
    # An upload before kernels that only write needs just what they leave out, whatever that is.
    if (array.use, array.layout) != ("write", "updates"):
        assert ("oversized-range" in kinds) == array.is_oversized()
    writes_all = array.used == range(array.mapped.start * array.row, array.mapped.stop * array.row)
    assert ("wrong-direction" in kinds) == (array.use == "read" or (array.use == "write" and writes_all))
    for finding in findings:
        if finding["kind"] == "oversized-range" and finding["wasted_bytes"] \
                and array.layout != "updates":
            assert finding["used"] == [array.used[0], array.used[-1] - array.used[0] + 1]
        if finding["kind"] == "wrong-direction" and array.layout != "updates":
            assert f"[{array.mapped.start}:{len(array.mapped)}]" in finding["suggestion"]


def audit(here, lines, name):
    source = here.write(name, "\n".join(lines)).relative_to(here.path)
    return here.profile("audit", here.build("audit", source, "-lblas"))


def follow_advice_to_the_end(here, lines, profile, name):
    """Each round keeps the output and moves less. A direction comes first, and then a range."""
    for _ in range(4):
        advised = with_advice(lines, advice_in(profile))
        if advised == lines:
            return
        after = audit(here, advised, name)
        assert after["run"].stdout == profile["run"].stdout
        assert sum(moved(after["totals"])) < sum(moved(profile["totals"]))
        lines, profile = advised, after
    pytest.fail("the advice does not come to an end")


@pytest.mark.parametrize("seed", [*range(4), 109] if SEEDS is None else SEEDS)
def test_findings_are_the_truth_and_advice_keeps_the_output(here, seed):
    draw = random.Random(seed)
    arrays = [Array.at_random(f"array{number}", draw) for number in range(20)]
    lines = source_of(arrays)
    profile = audit(here, lines, "app.c")
    for array in arrays:
        check_truth(array, [finding for finding in advice_in(profile) if finding["variable"] == array.name])
    follow_advice_to_the_end(here, lines, profile, "app.c")


class Scene:
    """Code on two arrays of its own, `a` and `b`, in which a clause's evidence could mislead."""

    def __init__(self, name, draw):
        self.name, self.draw = name, draw

    def loop(self, array, size="N", use=None):
        first = self.draw.choice([0, 0, self.draw.randint(1, 90)])
        end = self.draw.choice([size, size, self.draw.randint(100, 190)])
        body = {"read": f"sum += {array}[i] * (i + 1);", "write": f"{array}[i] = i % 50;",
                "update": f"{array}[i] = {array}[i] / 2 + 60;"}
        return f"for (int i = {first}; i < {end}; i++) {body[use or self.draw.choice(list(body))]}"

    def kernel(self, array, clause="", **options):
        return [f"#pragma omp target map(tofrom: sum) {clause}".strip(), self.loop(array, **options)]

    def helper(self):
        return ([f"static void {self.name}(double *p, int n) {{",
                 *self.kernel("p", "map(tofrom: p[0:n])", size="n"), "}"],
                [f"{self.name}(a, N);", f"{self.name}(b, N - {self.draw.choice([0, 100])});"])

    def helper_in_a_region(self):
        definition, calls = self.helper()
        return definition, ["#pragma omp target data map(tofrom: a[0:N])", "{", *calls, calls[0], "}"]

    def template(self):
        return ([f"template <int M, bool WRITES> void {self.name}(double *p, int used) {{",
                 "#pragma omp target map(tofrom: sum) map(tofrom: p[0:M])",
                 "for (int i = 0; i < used; i++) if (WRITES) p[i]++; else sum += p[i];", "}"],
                [f"{self.name}<{size}, {self.draw.choice(['true', 'false'])}>"
                 f"({array}, {self.draw.choice([100, size])});"
                 for array, size in [("a", 400), ("b", self.draw.choice([200, 400]))]])

    def macro(self):
        return ([f"#define {self.name} map(tofrom: a[0:N])"],
                [*self.kernel("a", self.name), *self.kernel("a", self.name)])

    def kernels_in_a_region(self):
        return [], ["#pragma omp target data map(tofrom: a[0:N])", "{", *self.kernel("a"),
                    *self.kernel("a", "map(tofrom: a[0:N])"), "#pragma omp target update from(a[0:N])",
                    "sum += a[120]; a[150] = 7;", "#pragma omp target update to(a[0:N])",
                    *self.kernel("a"), "}"]

    def library_between_kernels(self):
        call = self.draw.choice(["dscal_(&size, &three, a, &one);", "sum += dasum_(&size, a, &one);",
                                 "dcopy_(&size, b, &one, a, &one);", "qsort(a, N, sizeof *a, descending);"])
        return [], ["#pragma omp target data map(tofrom: a[0:N])", "{", *self.kernel("a"),
                    "#pragma omp target update from(a[0:N])", call,
                    "#pragma omp target update to(a[0:N])", *self.kernel("a"), "}"]

    def only_a_library_reads(self):
        return [], [*self.kernel("a", "map(tofrom: a[0:N])", use="write"),
                    "sum += dasum_(&size, a, &one);", "for (int i = 0; i < N; i++) a[i] = 0;"]

    def scratch(self):
        return [], [*self.kernel("a", "map(tofrom: a[0:N])", use="write"),
                    *self.kernel("a", "map(tofrom: a[0:N])", use="read") * self.draw.randint(0, 1),
                    "for (int i = 0; i < N; i++) a[i] = 0;"]

    def aligned_vectors(self):
        return [], ["#pragma omp target map(tofrom: sum) map(to: a[0:N])",
                    f"{{ pair total = {{a[{self.draw.randint(1, 40)}]}};",
                    "for (int i = 40; i < 200; i += 2) total += *(pair *)(a + i);",
                    "sum += total[0] + total[1]; }"]

    def presence_check(self):
        return [], ["#pragma omp target data map(tofrom: a[0:N])", "{",
                    "sum += omp_target_is_present(a + N - 1, omp_get_default_device());",
                    *self.kernel("a"), "}"]

    KINDS = [helper, helper_in_a_region, template, macro, kernels_in_a_region, library_between_kernels,
             only_a_library_reads, scratch, aligned_vectors, presence_check]


PRELUDE = """#include <omp.h>
    #include <stdio.h>
    #include <stdlib.h>
    #define N 400
    typedef double pair __attribute__((vector_size(16)));
    extern "C" void dscal_(int *, double *, double *, int *), dcopy_(int *, double *, int *, double *, int *);
    extern "C" double dasum_(int *, double *, int *);
    static int size = N, one = 1;
    static double sum, three = 3;
    static int descending(const void *a, const void *b) { return *(double *)b - *(double *)a; }"""


@pytest.mark.parametrize("seed", range(3) if SEEDS is None else SEEDS)
def test_advice_keeps_the_output_with_helpers_templates_and_libraries(here, seed):
    draw = random.Random(seed)
    lines, calls = PRELUDE.split("\n"), []
    for number, kind in enumerate(Scene.KINDS * 2):
        definitions, body = kind(Scene(f"part{number}", draw))
        lines += [*definitions, f"static void scene{number}() {{",
                  "double *a = new double[N], *b = new double[N];",
                  "for (int i = 0; i < N; i++) a[i] = i * 7 % 101, b[i] = i * 3 % 89;", *body,
                  "for (int i = 0; i < N; i++) sum += (a[i] + 2 * b[i]) * (i + 3);",
                  f'printf("{kind.__name__} %.3f\\n", sum); sum = 0; }}']
        calls.append(f"scene{number}();")
    lines += ["int main() {", *calls, "}"]
    profile = audit(here, lines, "app.cpp")
    assert with_advice(lines, advice_in(profile)) != lines
    follow_advice_to_the_end(here, lines, profile, "app.cpp")
