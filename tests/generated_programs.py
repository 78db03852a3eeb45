"""Random programs that offload naively, for testing `mapwise fix`.

A program takes a size, a number of steps and some flags. Each seed is one function of it, with arrays of its own, and
prints a checksum. Code under a flag does not run on the input that `fix` sees.
"""
import random

KERNEL = "#pragma omp target teams distribute parallel for"
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <vector>
#endif
typedef unsigned T;
struct pair { T *p, *q; int n; };
static T digest(const T *x, int n) { T s = 0; for (int i = 0; i < n; i++) s = s * 31 + x[i]; return s; }
static int ascending(const void *a, const void *b) { return *(const T *)a % 7 - *(const T *)b % 7; }
static T *filled(int n, T k) {
  T *x = (T *)malloc(n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = k * i + 1;
  return x;
}
"""


class Scenario:
    def __init__(self, seed, cplusplus):
        self.draw, self.seed, self.cplusplus = random.Random(seed), seed, cplusplus
        self.outside, self.arrays, self.pointers, self.owned, self.count = [], [], [], [], 0
        self.exits = self.draw.choice([[], [], ["return sum;"], ["goto done;"], ["return sum + digest({0}, n);"]])

    def name(self, stem):
        self.count += 1
        return f"{stem}_{self.seed}_{self.count}"

    def declare(self):
        name, value = self.name("a"), f"filled(n, {self.draw.randrange(99)})"
        kind = self.draw.choice(["heap"] * 4 + ["zeroed", "global", "static", "member", "unset"] + ["vector"] * 3 * self.cplusplus)
        if kind == "member":
            self.arrays += [f"{name}.p", f"{name}.q"]
            return [f"struct pair {name} = {{{value}, {value}, n}};"]
        self.arrays.append(name)
        if kind == "static":
            self.outside.append(f"static T {name}[100];")
            return []
        if kind == "vector":
            return [f"std::vector<T> {name}_all(n, 5);", f"T *{name} = {name}_all.data();"]
        self.pointers.append(name)
        if kind == "global":
            self.outside.append(f"static T *{name};")
            return [f"{name} = {value};"]
        if kind == "unset":
            return [f"T *{name} = (T *)malloc(n * sizeof(T));", f"{KERNEL} map({name}[0:n])",
                    f"for (int i = 0; i < n; i++) {name}[i] = i;"]
        return [f"T *{name} = {'(T *)calloc(n, sizeof(T))' if kind == 'zeroed' else value};"]

    def flag(self):
        return self.draw.choice([f"flags & {1 << self.draw.randrange(5)}"] * 3 + ["!(flags & 32)", "sum % 3 == 0"])

    def kernel(self, x, y):
        first, end = self.draw.choice([("0", "n")] * 4 + [("0", "n / 2"), ("1", "n - 1"), ("n / 3", "n"), ("0", "steps")])
        end = "(steps < n ? steps : n)" if end == "steps" else end
        bodies = [f"{y}[i] = {x}[i] * 3 + 1;", f"{y}[i] += {x}[i];", f"{y}[i] = i + steps;",
                  f"if ({x}[i] % 3 || !(flags & 2)) {y}[i] = {x}[i];", f"{{ {y}[i] = 7; {y}[i] += {x}[n - 1 - i]; }}",
                  f"{{ if (flags & 4 && i % 2) continue; {y}[i] = {x}[i] + 2; }}", f"{y}[i] = i ? {x}[i - 1] : 9;"]
        body = self.draw.choice(bodies + [f"{y}[i] = {x}[i - 1] + {x}[i + 1];"] * 4 * (first == "1"))
        maps = self.draw.choice([f"map({x}[0:n], {y}[0:n])", f"map(tofrom: {x}[:n]) map(tofrom: {y}[0:n])",
                                 f"map(to: {x}[0:n]) \\\n    map(tofrom: {y}[0:n])"] * 5 + [f"map(to: {x}[0:n], {y}[0:n])"])
        return [f"{KERNEL} {maps}", f"for (int i = {first}; i < {end}; i++) {body}"]

    def host(self, x, y):
        return self.draw.choice([
            [f"sum += {x}[n / 2];"], [f"sum += digest({x}, n);"], [f"{x}[0] = sum;"], [f"{x}[n - 1] += 3;"],
            [f"for (int i = 0; i < n; i++) {x}[i] = sum + i;"], [f"for (int i = 0; i < n / 2; i++) {x}[i] = {y}[i];"],
            [f"for (int i = 0; i < n; i += 2) {x}[i] = 4;"], [f"for (int i = 1; i < n - 1; i++) {x}[i] = 8;"],
            [f"for (int i = 0; i < n; i++) {{ if ({y}[i] % 5 == 0) break; {x}[i] = 6; }}"],
            [f"memcpy({x}, {y}, n * sizeof(T));"], [f"memset({x}, 1, n / 2 * sizeof(T));"],
            [f"qsort({x}, n, sizeof(T), ascending);"], [f"{{ T *end = {x} + n; sum += *--end; *end = 1; }}"],
            [f"{{ T *one = {self.flag()} ? {x} : {y}; sum += one[0]++; }}"], [f"if ({x}[0] % 2) {y}[n - 1] = 2;"],
            [f"sum += flags & 8 && {x}[n - 1] % 2;"], [f"{x}[{y}[0] % n] = 11;"],
            *[[f"std::fill({x}, {x} + n / 2, sum);"], [f"std::copy({x}, {x} + n, {y});"]] * self.cplusplus])

    def call(self, x, y):
        """A helper with other names for the arrays, which later statements may call again."""
        helpers = [line.split()[2].split("(")[0] for line in self.outside if line.startswith("static T step")]
        if not helpers or self.draw.random() < 0.6:
            helpers = [self.name("step")]
            body = [line for _ in range(self.draw.randint(1, 3)) for line in self.draw.choice(
                [self.kernel] * 3 + [self.host, lambda *_: [f"if ({self.flag()}) return sum;"]])(*self.draw.sample("xy", 2))]
            self.outside += [f"static T {helpers[0]}(T *x, T *y, int n, int steps, int flags, T sum) {{", *body,
                             "return sum;", "}"]
        return [f"sum = {self.draw.choice(helpers)}({x}, {y}, n, steps, flags, sum);"]

    def change_pointers(self):
        if len(self.pointers) < 2:
            return [";"]
        x, y = self.draw.sample(self.pointers, 2)
        return self.draw.choice([[f"{{ T *swap = {x}; {x} = {y}; {y} = swap; }}"]] * 3 + [[f"std::swap({x}, {y});"]] * self.cplusplus +
                                [[f"{{ T *old = {x}; {x} = filled(n, old[0]); free(old); }}"]])

    def statement(self, depth, in_loop):
        x, y = self.draw.sample(self.arrays, 2)
        kind = self.draw.choice(["kernel"] * 5 + ["call"] * 3 + ["host"] * 2 + ["pointers", "exit"] +
                                ["if", "if", "loop", "switch"] * (depth < 3))
        if kind == "exit":
            exits = self.exits + ["break;", "continue;"] * in_loop
            return [f"if ({self.flag()}) " + self.draw.choice(exits or [";"]).format(x)]
        if kind == "if":
            then = self.draw.choice([self.host(x, y), self.block(depth, in_loop)])
            otherwise = ["else", *self.block(depth, in_loop)] if self.draw.random() < 0.3 and then[0] == "{" else []
            return [f"if ({self.flag()})", *then, *otherwise]
        if kind == "switch":
            return ["switch (flags % 3) {", "case 1:", *self.host(x, y), "case 2:", *self.block(depth, in_loop), "break;", "}"]
        if kind == "loop":
            return self.loop(depth)
        return self.change_pointers() if kind == "pointers" else getattr(self, kind)(x, y)

    def block(self, depth, in_loop, most=2):
        return ["{", *[line for _ in range(self.draw.randint(1, most)) for line in self.statement(depth + 1, in_loop)], "}"]

    def loop(self, depth):
        counter, x = self.name("t"), self.draw.choice(self.arrays)
        extra = self.draw.choice([""] * 4 + [f" && {x}[0] % 11 != 5"])
        return [f"for (int {counter} = 0; {counter} < steps{extra}; {counter}++)", *self.block(depth, True, 5)]

    def text(self):
        lines = [line for _ in range(self.draw.randint(2, 4)) for line in self.declare()]
        lines += ["{", *self.block(1, False), *self.loop(0), *self.block(1, False), "}", "done:"]
        lines += [f"sum += digest({array}, n);" for array in self.arrays if self.draw.random() < 0.7]
        return "\n".join([*self.outside, f"static T seed_{self.seed}(int n, int steps, int flags) {{", "T sum = 1;", *lines,
                          "return sum;", "}", ""])


def program(seeds, cplusplus):
    calls = "".join(f'  printf("seed {seed}: %u\\n", seed_{seed}(n, steps, flags));\n' for seed in seeds)
    return (PRELUDE + "".join(Scenario(seed, cplusplus).text() for seed in seeds) +
            "int main(int argc, char **argv) {\n"
            "  int n = atoi(argv[1]), steps = atoi(argv[2]), flags = atoi(argv[3]);\n" + calls + "}\n")
