"""Variations on each kind of error. A cure is applied as its words say, and must give what the program
prints without OpenMP. The right programs beside them must raise no alarm."""
import re

import pytest
from conftest import CLANG, findings_of
from test_faults import with_suggestions

PRELUDE = """#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { N = 1000 };
static double sum(const double *values) {
  double total = 0;
  for (int i = 0; i < N; i++) total += values[i];
  return total;
}
static double *counted(void) {
  double *made = (double *)malloc(N * sizeof *made);
  for (int i = 0; i < N; i++) made[i] = i;
  return made;
}
"""
LIBRARY = """static double *kept;
    void keep(double *values) { kept = values; }
    void negate_kept(void) { for (int i = 0; i < 1000; i++) kept[i] = -kept[i]; }
    double last_kept(void) { return kept[999]; }
    void fill(double *values) { for (int i = 0; i < 1000; i++) values[i] = i % 2 * 7.25; }
    double first(long a, long b, long c, long d, long e, long f, long g, double *values) { return *values; }
    void nothing(void) {}"""
DECLARATIONS = "".join(f"{head};\n" for head in re.findall(r"(?:void|double) \w+\([^)]*\)", LIBRARY))


def program(text):
    """`@` starts a directive, and DOUBLE and TOTAL are kernels' loops over `a`."""
    before, _, body = text.rpartition("\n---")
    text = f"{before}\nint main(void) {{\ndouble *a = counted(), s = 0;\n{body}\n}}\n"
    for short, long in {"@": "#pragma omp ", "DOUBLE": "for (int i = 0; i < N; i++) a[i] = 2 * a[i] + 1;",
                        "TOTAL": "for (int i = 0; i < N; i++) s += a[i] * (i % 7);",
                        "PRINT": 'printf("%g %g\\n", s, sum(a));'}.items():
        text = text.replace(short, long)
    return PRELUDE + DECLARATIONS + text


def library(here, kind="libother.so"):
    options = ["-shared", "-fPIC"] if kind.endswith(".so") else ["-c", "-fPIC"]
    here.run(CLANG, "-O2", *options, here.write("other.c", LIBRARY), "-o", kind)
    return here / kind


def errors_of(here, text, *flags):
    profile = here.profile("audit", here.build("audit", text, *flags), status=None)
    return [each for each in profile["findings"] if each["severity"] == "error"], profile["run"]


def cured(text, error):
    if error.get("suggestion"):
        return with_suggestions(text, [error])
    directive, line = re.match(r"put '(#pragma .*?)' before line (\d+)$", error["cure"]).groups()
    lines = text.split("\n")
    lines.insert(int(line) - 1, directive)
    return "\n".join(lines)


# Each: the error, the text of the directive to change, and the program.
CURABLE = {
    "an exit that only lowers the count": ("stale-data a", "map(from", """
        @target enter data map(to: a[0:N])
        @target enter data map(to: a[0:N])
        @target
        DOUBLE
        @target exit data map(from: a[0:N])
        @target exit data map(release: a[0:N])
        PRINT"""),
    "a release": ("stale-data a", "release", """
        @target enter data map(to: a[0:N])
        @target
        DOUBLE
        @target exit data map(release: a[0:N])
        PRINT"""),
    "a delete in a helper": ("stale-data a", "delete", """
        static void drop(double *values, int n) {
        @target exit data map(delete: values[0:n])
        }
---     @target enter data map(to: a[0:N])
        @target
        DOUBLE
        drop(a, N);
        PRINT"""),
    "a read in a helper that has another name for it": ("stale-data a", "target data", """
        @target data map(tofrom: a[0:N])
        {
        @target
        DOUBLE
        PRINT
        }"""),
    "a kernel in a helper": ("stale-data a", "target data", """
        static double weigh(double *a) {
        double s = 0;
        @target map(tofrom: s)
        TOTAL
        return s;
        }
---     @target data map(to: a[0:N])
        {
        a[10] = -1;
        s = weigh(a);
        }
        PRINT"""),
    "a map of present data": ("stale-data a", "map(tofrom: s)", """
        @target data map(to: a[0:N])
        {
        DOUBLE
        @target map(to: a[0:N]) map(tofrom: s)
        TOTAL
        }
        PRINT"""),
    "an update before the data is present": ("uninitialized-read a", "update", """
        @target update to(a[0:N])
        @target data map(alloc: a[0:N])
        {
        @target map(tofrom: s)
        TOTAL
        }
        PRINT"""),
    "a library that writes through a pointer that it kept": ("stale-data a", "target data", """
        keep(a);
        @target data map(to: a[0:N])
        {
        negate_kept();
        @target map(tofrom: s)
        TOTAL
        }
        PRINT"""),
    "a library's eighth argument": ("stale-data a", "map(to: a", """
        @target map(to: a[0:N])
        DOUBLE
        printf("%g", first(1, 2, 3, 4, 5, 6, 7, a + 5));"""),
    "output in bulk": ("stale-data a", "map(to: a", """
        @target map(to: a[0:N])
        for (int i = 500; i < N; i++) a[i] = 0;
        fwrite(a, sizeof *a, N, stdout);"""),
    "a comparison by the C library": ("stale-data a", "map(to: a", """
        @target map(to: a[0:N])
        for (int i = 500; i < N; i++) a[i] = 0;
        printf("%d", !memcmp(a, counted(), N * sizeof *a));"""),
    "a reduction in a nested construct": ("lost-write s", "omp target", """
        @target map(to: a[0:N])
        @parallel for reduction(+: s)
        TOTAL
        PRINT"""),
    "a global flag": ("lost-write found", "omp target", """
        _Bool found;
        static void search(double *a) {
        @target teams distribute parallel for map(to: a[0:N])
        for (int i = 0; i < N; i++) if (a[i] == 77) found = 1;
        }
---     search(a);
        puts(found ? "found" : "absent");"""),
    "a block that realloc moves": ("freed-while-mapped a", "enter data", """
        @target enter data map(to: a[0:N])
        a = (double *)realloc(a, 2 * N * sizeof *a);
        PRINT"""),
    "a write to a nowait upload's source": ("unsynchronized-access a", "nowait", """
        @target map(to: a[0:N]) map(tofrom: s) nowait
        TOTAL
        a[5] = 0;
        @taskwait
        PRINT"""),
    "an update after a nowait kernel": ("unsynchronized-access a", "nowait", """
        @target enter data map(to: a[0:N])
        @target nowait
        DOUBLE
        @target update from(a[0:N])
        @taskwait
        @target exit data map(release: a[0:N])
        PRINT"""),
    "a depend clause on something else": ("unsynchronized-access a", "depend(out: a)", """
        @target enter data map(to: a[0:N])
        @target nowait depend(out: a)
        DOUBLE
        @target nowait depend(in: s)
        DOUBLE
        @taskwait
        @target exit data map(from: a[0:N])
        PRINT"""),
    "a barrier of another team": ("unsynchronized-access a", "nowait", """
        @target map(tofrom: a[0:N]) nowait
        DOUBLE
        @parallel num_threads(2)
        {
        @barrier
        }
        PRINT
        @taskwait"""),
    "a link variable": ("unmapped-access table", "map(tofrom: s)", """
        double table[N] = {3};
        @declare target link(table)
        static double look_up(int i) { return table[i]; }
---     @target map(tofrom: s)
        s = look_up(0);
        PRINT"""),
}


@pytest.mark.parametrize("name", CURABLE)
def test_the_cure_works(here, name):
    label, directive, text = CURABLE[name]
    text, other = program(text), library(here)
    errors, run = errors_of(here, text, other)
    assert findings_of({"findings": errors}) == [label], run.stderr
    assert directive in errors[0]["directive"]["source"], run.stderr
    here.run(CLANG, "-w", "app.c", other, "-o", "serial")
    remaining, run = errors_of(here, cured(text, errors[0]), other)
    assert (remaining, run.stdout) == ([], here.run("./serial").stdout), run.stderr


# Each: the error, words of its message, and the program.
OTHER_ERRORS = {
    "an update on another device": ("stale-data a", "it is for device 1", """
        @target data map(to: a[0:N])
        {
        @target
        DOUBLE
        @target update from(a[0:N]) device(1)
        PRINT
        }"""),
    "an update after the region": ("stale-data a", "was not present", """
        @target data map(to: a[0:N])
        @target
        DOUBLE
        @target update from(a[0:N])
        PRINT"""),
    "an update in the wrong direction": ("stale-data a", "over those results", """
        @target data map(to: a[0:N])
        {
        @target
        DOUBLE
        @target update to(a[0:N])
        }
        PRINT"""),
    "a write through a device address": ("stale-data a", "the host reads", """
        @target data map(to: a[0:N])
        {
        @target data use_device_ptr(a)
        @target is_device_ptr(a)
        DOUBLE
        PRINT
        }"""),
    "a section past a local array": ("out-of-range p", "ends after p[0:100]", """
        double few[100] = {1}, *p = few;
        @target map(to: p[0:101]) map(tofrom: s)
        s = p[0];"""),
    "a section past a static array": ("out-of-range p", "longer than the host's array", """
        static double few[100] = {1};
---     double *p = few + 50;
        @target map(to: p[0:51]) map(tofrom: s)
        s = p[0];"""),
    "an upper bound as the length": ("out-of-range a", "ends after a[2:998]", """
        @target map(to: a[2:N - 1]) map(tofrom: s)
        s = a[10];"""),
    "a local array of a helper": ("freed-while-mapped part", "goes out of scope", """
        __attribute__((noinline)) static double work(int n) {
        double part[n], s = 0;
        @target enter data map(alloc: part[0:n])
        @target map(tofrom: s)
        for (int i = 0; i < n; i++) s += part[i] = i;
        return s;
        }
---     s = work(N);
        PRINT"""),
    "another device's memory": ("wrong-address-space d", "memory of device 1", """
        double *d = (double *)omp_target_alloc(N * sizeof *d, 1);
        @target is_device_ptr(d) device(0)
        for (int i = 0; i < N; i++) d[i] = i;
        omp_target_free(d, 1);"""),
    "freed device memory": ("wrong-address-space d", "was freed", """
        double *d = (double *)omp_target_alloc(N * sizeof *d, 0);
        omp_target_free(d, 0);
        @target is_device_ptr(d) map(to: a[0:N])
        for (int i = 0; i < N; i++) d[i] = a[i];"""),
    "device memory given to the C library": ("wrong-address-space d", "device memory", """
        double *d = (double *)omp_target_alloc(N * sizeof *d, 0);
        omp_target_memcpy(d, a, N * sizeof *d, 0, 0, 0, omp_get_initial_device());
        fwrite(d, 1, 8, stdout);
        omp_target_free(d, 0);"""),
    "a host function that touches no memory": ("unmapped-access square", "calls the host's code", """
        static double square(double x) { return x * x; }
        double (*volatile chosen)(double) = square;
---     double (*f)(double) = chosen;
        @target map(tofrom: s) firstprivate(f)
        s = f(3);
        PRINT"""),
    "an array of another thread's stack": ("unmapped-access p", "host pointer", """
        double *p;
        @parallel num_threads(2)
        {
        double own[N] = {1};
        if (omp_get_thread_num() == 1) p = own;
        @barrier
        @master
        @target map(tofrom: s)
        s = p[500];
        @barrier
        }"""),
}


@pytest.mark.parametrize("name", OTHER_ERRORS)
def test_the_error_names_its_cause(here, name):
    label, words, text = OTHER_ERRORS[name]
    errors, run = errors_of(here, program(text), library(here))
    assert findings_of({"findings": errors}) == [label] and words in errors[0]["message"], run.stderr


RIGHT = {
    "a library overwrites a result that nobody wanted": """
        @target map(to: a[0:N])
        DOUBLE
        fill(a);
        @target map(to: a[0:N]) map(tofrom: s)
        TOTAL
        PRINT""",
    "a library gets no pointer, with one left in a register": """
        @target data map(tofrom: a[0:N])
        {
        @target
        for (int i = 1; i < N; i++) a[i] *= 3;
        s = a[0];
        nothing();
        printf("%p\\n", (void *)(a + 1));
        }
        PRINT""",
    "each step starts from the same input": """
        for (int step = 0; step < 3; step++) {
        @target map(to: a[0:N]) map(tofrom: s)
        for (int i = 0; i < N; i++) s += a[i] += step + 1;
        }
        printf("%g", s);""",
    "a counter is zeroed for the next phase": """
        memset(a, 0, N * sizeof *a);
        @target data map(to: a[0:N])
        {
        @target map(tofrom: s)
        for (int i = 0; i < N; i++) s += ++a[i];
        @target update to(a[0:N])
        @target map(tofrom: s)
        TOTAL
        }
        printf("%g", s);""",
    "a copy that is meant": """
        int left = 5;
        @target firstprivate(left) map(tofrom: s)
        while (left--) s++;
        @target map(tofrom: s)
        @parallel firstprivate(left) num_threads(1)
        s += ++left;
        printf("%g %d", s, left);""",
    "an inner counter that is declared outside": """
        int j, k = 0;
        for (int step = 0; step < 2; step++) {
        @target teams distribute parallel for map(tofrom: a[0:N])
        for (int i = 0; i < N; i++) for (j = 0, k = 1; j < 2; j++) a[i] += k;
        }
        sscanf("3", "%d", &k);
        for (j = 0; j < k; j++) s++;
        PRINT""",
    "every way to wait": """
        @target map(tofrom: a[0:N]) nowait depend(out: a[0])
        DOUBLE
        @taskwait depend(in: a[0])
        a[1]++;
        @taskgroup
        @target map(tofrom: a[0:N]) nowait
        DOUBLE
        a[2]++;
        @parallel num_threads(2)
        @master
        @target map(tofrom: a[0:N]) nowait
        DOUBLE
        a[3]++;
        @parallel num_threads(2)
        {
        @single
        @target map(tofrom: a[0:N]) nowait
        DOUBLE
        @single
        {
        a[4]++;
        @target map(tofrom: a[0:N]) nowait depend(inout: a[0])
        DOUBLE
        @task depend(in: a[0])
        a[5]++;
        }
        }
        @target map(tofrom: a[0:N]) nowait depend(out: a[0])
        DOUBLE
        @target map(tofrom: a[0:N]) depend(inout: a[0])
        DOUBLE
        PRINT""",
    "nowait kernels on interleaved elements, beside the host": """
        @target data map(tofrom: a[0:N / 2])
        {
        for (int colour = 0; colour < 2; colour++) {
        @target nowait
        for (int i = colour; i < N / 2; i += 2) a[i] += 1;
        }
        for (int i = N / 2; i < N; i++) a[i]++;
        @taskwait
        }
        PRINT""",
    "a longjmp out of a frame with a scratch array": """
        #include <setjmp.h>
        static jmp_buf back;
        __attribute__((noinline)) static void work(void) {
        double scratch[N];
        @target map(alloc: scratch)
        for (int i = 0; i < N; i++) scratch[i] = i + .5;
        longjmp(back, 1);
        }
        __attribute__((noinline)) static double later(void) {
        double more[2 * N];
        fill(more); fill(more + N);
        @target map(tofrom: more)
        more[3]++;
        return sum(more) + sum(more + N);
        }
---     if (!setjmp(back)) work();
        printf("%g", later());""",
}


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
@pytest.mark.parametrize("name", RIGHT)
def test_no_false_alarm(here, name, optimisation):
    errors, run = errors_of(here, program(RIGHT[name]), optimisation, library(here))
    assert (errors, run.returncode) == ([], 0), run.stderr


@pytest.mark.parametrize("kind", ["libother.so", "other.o"])
@pytest.mark.parametrize("before, after", [("", "s = first(1, 2, 3, 4, 5, 6, 7, a);"),
                                           ("keep(a);", "s = last_kept();")])
def test_a_download_that_only_a_library_reads_is_needed(here, kind, before, after):
    app = here.build("audit", program(f"""{before}
        @target map(tofrom: a[0:N])
        DOUBLE
        {after}
        printf("%g", s);"""), library(here, kind))
    assert findings_of(here.profile("audit", app)) == []


def test_containers_and_streams(here):
    source = here.write("app.cpp", """#include <algorithm>
        #include <iostream>
        #include <numeric>
        #include <vector>
        static int total(const std::vector<int> &values) {
          return std::accumulate(values.begin(), values.end(), 0);
        }
        int main() {
          std::vector<int> grown(100, 1), lost(100, 1);
          int *g = grown.data(), *l = lost.data();
          #pragma omp target enter data map(to: g[0:100])
          grown.resize(1000);
          #pragma omp target map(to: l[0:100])
          for (int i = 0; i < 100; i++) l[i] = 2;
          std::cout << total(lost);
        }""")
    freed, stale = errors_of(here, source)[0]
    assert (freed["kind"], freed["line"], freed["allocated"][0]["line"]) == ("freed-while-mapped", 12, 9)
    assert [frame["line"] for frame in stale["stack"]] == [6, 15]
