"""Random programs that offload naively, for testing `mapwise fix`.

A program takes a size, a number of steps and some flags. Each seed is one function of it, with arrays of its
own, and prints a checksum. Code under a flag does not run on the input that `fix` sees.
"""
import random

SEEDS_PER_PROGRAM = 20
# Flags from this one on choose a seed that may end the program.
EXIT_FLAG = 64
# A kernel of one thread compiles several times as fast.
KERNELS = ["#pragma omp target"] * 15 + ["#pragma omp target teams distribute parallel for"]
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned T;
struct pair { T *p, *q; int n; };
static T digest(const T *x, int n) { T s = 0; for (int i = 0; i < n; i++) s = s * 31 + x[i]; return s; }
static int ascending(const void *a, const void *b) { return *(const T *)a % 7 - *(const T *)b % 7; }
static T *filled(int n, T k) {
  T *x = (T *)malloc(n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = k * i + 1;
  return x;
}
static void ignore(T *x, int n) {}
static void wrap(T *x, int n) { x[0] = x[n - 1]; }
static void (*const actions[])(T *, int) = {ignore, wrap};
"""
CPLUSPLUS_PRELUDE = """#include <algorithm>
#include <memory>
#include <vector>
class Hidden {
  std::vector<T> cells_;
  int size_;
public:
  explicit Hidden(int n) : cells_(n, 3), size_(n) {}
  void advance(T k) {
    T *cells = cells_.data();
    int size = size_;
#pragma omp target map(cells[0:size])
    for (int i = 0; i < size; i++) cells[i] = cells[i] * k + i;
  }
  T swap_first(T value) { T old = cells_[0]; cells_[0] = value; return old; }
};
"""
LOOPS = ["i = 0; i < n; i++"] * 6 + [
    "i = 0; i < n / 2; i++", "i = 1; i < n - 1; i++", "i = n / 3; i < n; i++", "i = n - 1; i >= 0; i--",
    "i = 0; i < (steps < n ? steps : n); i++", "i = n / 2; i > 0; i--", "i = 0; i < n; i += 2",
    "i = n / 4; i <= n / 2; i += 3"]
KERNEL_BODIES = [
    "Y[i] = X[i] * 3 + 1;", "Y[i] += X[i];", "Y[i] = i + steps;", "Y[i] = i ? X[i - 1] : 9;",
    "if (X[i] % 3 || !(flags & 2)) Y[i] = X[i];", "{ Y[i] = 7; Y[i] += X[n - 1 - i]; }",
    "{ if (flags & 4 && i % 2) continue; Y[i] = X[i] + 2; }"]
MAPS = ["map(X[0:n], Y[0:n])", "map(tofrom: X[:n]) map(tofrom: Y[0:n])",
        "map(to: X[0:n]) \\\n    map(tofrom: Y[0:n])"] * 6 + [
    "map(to: X[0:n], Y[0:n])", "if(target: n > 20) map(X[0:n], Y[0:n])"]
HOST_CODE = [
    "sum += X[n / 2];", "sum += digest(X, n);", "X[0] = sum;", "X[n - 1] += 3;", "X[Y[0] % n] = 11;",
    "for (int i = 0; i < n; i++) X[i] = sum + i;", "for (int i = 0; i < n / 2; i++) X[i] = Y[i];",
    "for (int i = 0; i < n; i += 2) X[i] = 4;", "for (int i = 1; i < n - 1; i++) X[i] = 8;",
    "for (int i = n - 1; i >= 0; i--) X[i] = 5;", "actions[flags / 8 % 2](X, n);",
    "for (int i = 0; i < n; i++) { if (Y[i] % 5 == 0) break; X[i] = 6; }",
    "memmove(X, Y, n * sizeof(T));", "memset(X, 1, n / 2 * sizeof(T));", "qsort(X, n, sizeof(T), ascending);",
    "{ T *end = X + n; sum += *--end; *end = 1; }", "{ T *one = flags & 16 ? X : Y; sum += one[0]++; }",
    "if (X[0] % 2) Y[n - 1] = 2;", "sum += flags & 8 && X[n - 1] % 2;"]
CPLUSPLUS_HOST_CODE = ["std::fill(X, X + n / 2, sum);", "std::copy(X, X + n, Y);"]


def with_arrays(text, x, y):
    return text.replace("X", x).replace("Y", y)


class Scenario:
    def __init__(self, seed, cplusplus):
        self.draw, self.seed, self.cplusplus = random.Random(seed), seed, cplusplus
        self.outside, self.arrays, self.pointers, self.helpers, self.count = [], [], [], {}, 0
        self.exits = self.draw.choice([
            [], [], ["return sum;"], ["goto done;"], ["return sum + digest(X, n);"],
            [f'if (flags / {EXIT_FLAG} == {seed % SEEDS_PER_PROGRAM + 1}) '
             '{ printf("%u\\n", digest(X, n)); exit(0); }']])

    def name(self, stem):
        self.count += 1
        return f"{stem}_{self.seed}_{self.count}"

    def declare(self):
        name, value = self.name("a"), f"filled(n, {self.draw.randrange(99)})"
        kind = self.draw.choice(["heap"] * 4 + ["zeroed", "global", "static", "member", "unset", "carved"] +
                                ["vector", "vector", "unique"] * self.cplusplus)
        if kind == "member":
            self.arrays += [f"{name}.p", f"{name}.q"]
            return [f"struct pair {name} = {{{value}, {value}, n}};"]
        self.arrays.append(name)
        if kind == "carved":
            self.arrays.append(f"{name}_rest")
            self.pointers += [name, f"{name}_rest"] * (self.draw.random() < 0.3)
            return [f"T *{name}_all = filled(2 * n, 5), *{name} = {name}_all, *{name}_rest = {name} + n;"]
        if kind == "static":
            self.outside.append(f"static T {name}[100];")
            return []
        if kind == "vector":
            return [f"std::vector<T> {name}_all(n, 5);", f"T *{name} = {name}_all.data();"]
        if kind == "unique":
            return [f"auto {name}_all = std::make_unique<T[]>(n);", f"T *{name} = {name}_all.get();"]
        self.pointers.append(name)
        if kind == "global":
            self.outside.append(f"static T *{name};")
            return [f"{name} = {value};"]
        if kind == "unset":
            return [f"T *{name} = (T *)malloc(n * sizeof(T));", f"#pragma omp target map({name}[0:n])",
                    f"for (int i = 0; i < n; i++) {name}[i] = i;"]
        return [f"T *{name} = {'(T *)calloc(n, sizeof(T))' if kind == 'zeroed' else value};"]

    def flag(self):
        return self.draw.choice([f"flags & {1 << self.draw.randrange(5)}"] * 3 +
                                ["!(flags & 32)", "sum % 3 == 0", "steps > 1"])

    def kernel(self, x, y):
        loop = self.draw.choice(LOOPS)
        body = self.draw.choice(KERNEL_BODIES + ["Y[i] = X[i - 1] + X[i + 1];"] * 4 * ("i = 1;" in loop))
        lines = [f"{self.draw.choice(KERNELS)} {self.draw.choice(MAPS)}", f"for (int {loop}) {body}"]
        return [with_arrays(line, x, y) for line in lines]

    def data_region(self, x, y):
        """The user's own, around two kernels."""
        lines = ["#pragma omp target data map(X[0:n], Y[0:n])", "{"]
        for first, second in ("XY", "YX"):
            body = self.draw.choice(KERNEL_BODIES).translate(str.maketrans("XY", first + second))
            lines += ["#pragma omp target" + " map(X[0:n], Y[0:n])" * ("." in x + y),
                      f"for (int {self.draw.choice(LOOPS)}) {body}"]
        return [with_arrays(line, x, y) for line in lines + ["}"]]

    def host(self, x, y):
        return [with_arrays(self.draw.choice(HOST_CODE + CPLUSPLUS_HOST_CODE * self.cplusplus), x, y)]

    def method(self, x, y):
        return [self.draw.choice(["hidden.advance(3);"] * 2 + ["sum += hidden.swap_first(sum);"])]

    def call(self, x, y):
        """A helper with other names for the arrays, which later statements may call again."""
        if not self.helpers or self.draw.random() < 0.6:
            name = self.name("step")
            makers = [self.kernel] * 3 + [self.host, lambda *_: [f"if ({self.flag()}) return sum;"]]
            self.helpers[name] = [line for _ in range(self.draw.randint(1, 3))
                                  for line in self.draw.choice(makers)(*self.draw.sample("xy", 2))]
            self.outside += [f"static T {name}(T *x, T *y, int n, int steps, int flags, T sum) {{",
                             *self.helpers[name], "return sum;", "}"]
        else:
            name = self.draw.choice(list(self.helpers))
        # LLVM's runtime heeds only one of two map types for the same array.
        if self.draw.random() < 0.2 and "(to:" not in "".join(self.helpers[name]):
            y = x
        return [f"sum = {name}({x}, {y}, n, steps, flags, sum);"]

    def change_pointers(self, x, y):
        if len(self.pointers) < 2:
            return [";"]
        x, y = self.draw.sample(self.pointers, 2)
        changes = ["{ T *swap = X; X = Y; Y = swap; }"] * 3 + ["std::swap(X, Y);"] * self.cplusplus
        if not any(name.endswith("_rest") for name in self.pointers):
            changes.append("{ T *old = X; X = filled(n, old[0]); free(old); }")
        return [with_arrays(self.draw.choice(changes), x, y)]

    def statement(self, depth, in_loop):
        x, y = self.draw.sample(self.arrays, 2)
        kind = self.draw.choice(["kernel"] * 5 + ["call"] * 3 + ["host"] * 2 + ["method"] * self.cplusplus +
                                ["change_pointers", "exit", "data_region"] +
                                ["if", "if", "loop", "switch"] * (depth < 3))
        if kind == "exit":
            exits = self.exits + ["break;", "continue;"] * in_loop
            return [f"if ({self.flag()}) " + self.draw.choice(exits or [";"]).replace("X", x)]
        if kind == "if":
            then = self.draw.choice([self.host(x, y), self.block(depth, in_loop)])
            has_else = self.draw.random() < 0.3 and then[0] == "{"
            test = f"if ({self.flag()})"
            return [test, *then, *(["else", *self.block(depth, in_loop)] if has_else else [])]
        if kind == "switch":
            return ["switch (flags % 3) {", "case 1:", *self.host(x, y), "case 2:",
                    *self.block(depth, in_loop), "break;", "}"]
        return self.loop(depth) if kind == "loop" else getattr(self, kind)(x, y)

    def block(self, depth, in_loop, most=2):
        count = self.draw.randint(1, most)
        return ["{", *[line for _ in range(count) for line in self.statement(depth + 1, in_loop)], "}"]

    def loop(self, depth):
        counter, x = self.name("t"), self.draw.choice(self.arrays)
        extra = self.draw.choice([""] * 4 + [f" && {x}[0] % 11 != 5"])
        return [f"for (int {counter} = 0; {counter} < steps{extra}; {counter}++)",
                *self.block(depth, True, 5)]

    def text(self):
        lines = ["Hidden hidden(n);"] * self.cplusplus
        lines += [line for _ in range(self.draw.randint(2, 4)) for line in self.declare()]
        lines += ["{", *self.block(1, False), *self.loop(0), *self.block(1, False), "}", "done:"]
        lines += [f"sum += digest({array}, n);" for array in self.arrays if self.draw.random() < 0.7]
        lines += ["sum += hidden.swap_first(0);"] * self.cplusplus
        return "\n".join([*self.outside, f"static T seed_{self.seed}(int n, int steps, int flags) {{",
                          "T sum = 1;", *lines, "return sum;", "}", ""])


def program(number, cplusplus):
    seeds = range(number * SEEDS_PER_PROGRAM, (number + 1) * SEEDS_PER_PROGRAM)
    calls = "".join(f'  printf("seed {seed}: %u\\n", seed_{seed}(n, steps, flags));\n' for seed in seeds)
    functions = "".join(Scenario(seed, cplusplus).text() for seed in seeds)
    return (PRELUDE + CPLUSPLUS_PRELUDE * cplusplus + functions + "int main(int argc, char **argv) {\n"
            "  int n = atoi(argv[1]), steps = atoi(argv[2]), flags = atoi(argv[3]);\n" + calls + "}\n")
