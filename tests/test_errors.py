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
    double norm(double *values, int n) { double s = 0; while (n--) s += values[n] * values[n]; return s; }
    double norm_of_first(double **rows) { return norm(rows[0], 1000); }
    void triple(double *values) { for (int i = 0; i < 1000; i++) values[i] *= 3; }
    void zero(double *values) { for (int i = 0; i < 1000; i++) values[i] = 0; }
    void zero_complex(double _Complex *value) { *value = 0; }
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
    "a library that reads past the current elements": ("stale-data a", "map(to: a", """
        @target map(to: a[0:N])
        for (int i = 1; i < N - 1; i++) a[i] = 7;
        printf("%g", norm(a, N));"""),
    "a library that reads through a pointer that it kept": ("stale-data a", "map(to: a", """
        keep(a);
        @target map(to: a[0:N])
        DOUBLE
        printf("%g", last_kept());"""),
    "a library that finds a local array through a table": ("stale-data own", "target data", """
        double own[N], *rows[] = {own};
        @target data map(from: own)
        {
        @target
        for (int i = 0; i < N; i++) own[i] = i + .1;
        s = norm_of_first(rows);
        }
        PRINT"""),
    "a library that works in place": ("stale-data a", "map(to: a", """
        @target map(to: a[0:N])
        DOUBLE
        triple(a);
        PRINT"""),
    "a string that is printed": ("stale-data text", "map(to: text", """
        char text[64] = "hello";
        @target map(to: text)
        text[0] = 'j';
        printf("<%s>", text);"""),
    "a read in a parallel loop": ("stale-data a", "target data", """
        @target data map(tofrom: a[0:N])
        {
        @target
        DOUBLE
        @parallel for reduction(+: s)
        for (int i = 0; i < N; i++)
        s += a[i];
        }
        PRINT"""),
    "a block that omp_realloc moves": ("stale-data p", "map(to: p", """
        #ifndef _OPENMP
        #define omp_calloc(count, size, allocator) calloc(count, size)
        #define omp_realloc(memory, size, allocator, old) realloc(memory, size)
        #endif
---     double *p = omp_calloc(N, sizeof *p, omp_default_mem_alloc);
        @target map(to: p[0:N])
        for (int i = 0; i < N; i++) p[i] = 3;
        p = omp_realloc(p, 4 * N * sizeof *p, omp_default_mem_alloc, omp_default_mem_alloc);
        printf("%g", sum(p));"""),
    "a scalar that helpers write and read": ("lost-write s", "omp target", """
        static void add(double *total, double value) { *total += value; }
        static void show(const double *value) { printf("%g", *value); }
---     @target map(to: a[0:N])
        for (int i = 0; i < N; i++) add(&s, a[i]);
        show(&s);"""),
    "a scalar that only the next kernel reads": ("lost-write s", "map(to: a", """
        @target map(to: a[0:N])
        TOTAL
        @target map(tofrom: a[0:N])
        for (int i = 0; i < N; i++) a[i] /= s + 1;
        printf("%g", sum(a));"""),
    "a scalar of a nowait kernel": ("lost-write s", "nowait", """
        @target map(to: a[0:N]) nowait
        TOTAL
        @taskwait
        PRINT"""),
    "a scalar that only the region maps": ("lost-write s", "map(to: a", """
        @target data map(tofrom: s)
        {
        @target map(to: a[0:N])
        TOTAL
        }
        PRINT"""),
    "the first of many nowait chunks": ("unsynchronized-access a", "nowait", """
        for (int first = 0; first < N; first += 10) {
        @target map(tofrom: a[first:10]) nowait
        for (int i = first; i < first + 10; i++) a[i]++;
        }
        s = a[0];
        @taskwait
        PRINT"""),
    "a taskgroup that begins too late": ("unsynchronized-access a", "nowait", """
        @target map(tofrom: a[0:N]) nowait
        DOUBLE
        @taskgroup
        s = 1;
        PRINT
        @taskwait"""),
    "a nowait reduction": ("unsynchronized-access s", "nowait", """
        @target teams distribute parallel for reduction(+: s) map(to: a[0:N]) nowait
        TOTAL
        PRINT
        @taskwait"""),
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
    "a section before its array": ("out-of-range a", "begins before", """
        @target map(to: a[-1:N]) map(tofrom: s)
        s = a[3];"""),
    "a copy past the host's array": ("out-of-range a", "copies 8008 bytes", """
        double *d = (double *)omp_target_alloc(8008, 0);
        omp_target_memcpy(d, a, 8008, 0, 0, 0, omp_get_initial_device());"""),
    "a copy with its devices swapped": ("wrong-address-space d", "used as host memory", """
        double *d = (double *)omp_target_alloc(80, 0);
        omp_target_memcpy(d, a, 80, 0, 0, omp_get_initial_device(), 0);"""),
    "a copy to another device's memory": ("wrong-address-space d", "memory of device 1", """
        double *d = (double *)omp_target_alloc(80, 1);
        omp_target_memcpy(d, a, 80, 0, 0, 0, omp_get_initial_device());"""),
    "a copy to a mapped array's host address": ("wrong-address-space a", "the host's address", """
        @target data map(tofrom: a[0:N])
        omp_target_memcpy(a, counted(), 80, 0, 0, 0, omp_get_initial_device());"""),
    "an asynchronous copy": ("unsynchronized-access a", "omp_target_memcpy_async", """
        double *d = (double *)omp_target_alloc(80, 0);
        omp_target_memcpy_async(d, a, 80, 0, 0, 0, omp_get_initial_device(), 0, NULL);
        a[3] = 0;
        @taskwait
        PRINT"""),
    "device memory given to free": ("wrong-address-space d", "told to free", """
        double *d = (double *)omp_target_alloc(80, 0);
        free(d);"""),
    "associated memory": ("stale-data a", "the host reads", """
        omp_target_associate_ptr(a, omp_target_alloc(N * sizeof *a, 0), N * sizeof *a, 0, 0);
        @target update to(a[0:N])
        @target map(tofrom: a[0:N])
        DOUBLE
        PRINT"""),
    "a host pointer as a device pointer": ("unmapped-access a", "takes for a device address", """
        @target is_device_ptr(a)
        DOUBLE"""),
    "a global pointer that was updated": ("unmapped-access rows", "holds a host address", """
        double *rows;
        @declare target(rows)
---     rows = a;
        @target update to(rows)
        @target map(tofrom: s)
        s = rows[5];"""),
    "a member of a struct": ("stale-data run", "an old run.step", """
        struct { int n; double step; } run = {10, 1};
        @target data map(to: run)
        {
        run.step = 2;
        @target map(tofrom: s)
        s = run.step;
        }"""),
    "a local array of a helper that is inlined": ("freed-while-mapped part", "goes out of scope", """
        __attribute__((always_inline)) static inline void work(void) {
        double part[N];
        @target enter data map(alloc: part)
        }
---     work();"""),
    "a halo that another device has changed": ("stale-data a", "on device 0", """
        @target data map(to: a[0:N]) device(0)
        @target data map(to: a[0:N]) device(1)
        for (int device = 0; device < 2; device++) {
        @target device(device)
        for (int i = device ? 500 : 1; i < 500 + 500 * device; i++) a[i] += a[i - 1];
        }"""),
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
    "a library writes the values that the host already had, or reads only current ones": """
        for (int step = 0; step < 7; step++) {
        zero(a);
        @target map(to: a[0:N]) map(tofrom: s)
        for (int i = N / 2; i < N; i++) s += a[i] += step + 1;
        s += norm(a, N / 2);
        zero(a);
        PRINT
        }""",
    "wide scalars that kernels only read, copy on purpose, or use as temporaries": """
        long double x = 2, t;
        double _Complex z = 3;
        float _Complex f = 1;
        __int128 w = 4;
        @target simd map(tofrom: a[0:N])
        for (int i = 0; i < N; i++) { long double y = x; float _Complex c = f; a[i] += ++y + (c *= 2); }
        @target teams distribute parallel for map(tofrom: a[0:N])
        for (int i = 0; i < N; i++) { long double y = x; double _Complex c = z; a[i] += ++y + (c *= f) + w; }
        @target parallel for map(tofrom: a[0:N])
        for (int i = 0; i < N; i++) { __int128 y = w; t = ++y; a[i] += t; }
        @target map(tofrom: a[0:N])
        @parallel for firstprivate(z)
        for (int i = 0; i < N; i++) { long double y = x; t = ++y; z = 1; a[i] += z; }
        @target firstprivate(x, z, w)
        x = z = w = 9;
        t = 1;
        @target
        z = 5;
        memcpy(&z, &(double _Complex){3}, sizeof z);
        @target
        z = 5;
        zero_complex(&z);
        printf("%Lg %g", x + z + f + w + t == 7 ? t : x, sum(a));""",
    "temporaries that kernels, tasks and threads share by name": """
        int i;
        double t;
        for (int step = 0; step < 2; step++) {
        @target map(tofrom: a[0:N]) nowait
        for (i = 0; i < N; i++) t = a[i], a[i] = t + 1;
        @taskwait
        @task
        for (i = 0; i < 2; i++) t = i;
        @parallel for num_threads(4)
        for (int device = 0; device < 4; device++) {
        @target map(tofrom: a[device * 250:250]) device(device)
        for (i = device * 250; i < device * 250 + 250; i++) t = a[i], a[i] = t + 1;
        }
        }
        for (i = 0; i < N; i++) t = a[i], s += t;
        PRINT""",
    "pointers into the middle of an array, and before it": """
        double *before = a - 500, *middle = a + 500;
        @target map(tofrom: before[500:N])
        for (int i = 500; i < N + 500; i++) before[i]++;
        @target map(tofrom: middle[-500:N])
        for (int i = -500; i < 500; i++) middle[i]++;
        PRINT""",
    "each device adds to a copy of its own": """
        for (int device = 0; device < 2; device++) {
        @target enter data map(to: a[0:N]) device(device)
        }
        for (int step = 0; step < 4; step++) {
        @target device(step % 2)
        for (int i = 0; i < N; i++) a[i] += step;
        }
        for (int device = 0; device < 2; device++) {
        @target exit data map(from: a[0:N]) device(device)
        s += sum(a);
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


def test_an_upload_over_what_may_be_scratch_data_passes_no_gate(here):
    profile = here.profile("audit", here.build("audit", program("""double *parts = counted();
        @target data map(to: a[0:N]) map(alloc: parts[0:N])
        {
        @target
        for (int i = 0; i < N; i++) parts[i] = a[i] *= 3;
        @target update from(parts[0:N])
        @target update to(a[0:N])
        @target map(tofrom: s)
        TOTAL
        }
        printf("%g %g", s, sum(parts));""")))
    assert findings_of(profile) == []
    assert [each["name"] for each in profile["arrays"] if each.get("unseen")] == ["a"]
    assert "scratch data" in profile["run"].stderr and "in what was seen" in profile["run"].stderr
    gate = here.mapwise("report", "profile.json", "--fail-on=stale-data", status=1)
    assert "stale-data cannot be judged for a" in gate.stderr


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_lost_writes_to_wide_scalars(here, optimisation):
    errors, run = errors_of(here, program("""long double plain = 0, late = 0, passed = 0, nested = 0;
        double _Complex combined = 0, waited = 0;
        long double _Complex widest = 0;
        float _Complex small = 0;
        __int128 whole = 0, in_place = 0;
        @target
        plain = passed = 1, widest = 2;
        @target simd
        for (int i = 0; i < N; i++) in_place = 4;
        @target teams distribute parallel for
        for (int i = 0; i < N; i++) combined += i, small = 1, whole = 5;
        @target
        @parallel for reduction(+: nested)
        for (int i = 0; i < N; i++) nested += i;
        @target nowait
        late++, waited++;
        @taskwait
        @target map(from: s)
        s = passed;
        printf("%Lg %d", plain + late + nested + s + whole + in_place,
               combined + waited + widest + small == 0);"""),
                            optimisation, "-latomic")
    names = "combined in_place late nested passed plain small waited whole widest".split()
    assert findings_of({"findings": errors}) == [f"lost-write {name}" for name in names], run.stderr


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


def test_a_scalar_behind_a_reference_and_a_stream_by_its_name(here):
    source = here.write("app.cpp", """#include <iostream>
        static void count(int &found) {
          #pragma omp target
          found++;
        }
        int main() {
          int found = 0, values[100] = {};
          [&] { count(found); }();
          #pragma omp target map(to: values)
          values[50] = 1;
          std::cout << found;
          std::cout.write((char *)values, sizeof values);
        }""")
    lost, stale = errors_of(here, source)[0]
    assert (lost["kind"], lost["variable"], lost["line"]) == ("lost-write", "found", 11)
    assert stale["message"].startswith("std::ostream::write reads an old values")


def test_a_call_that_is_tried_has_its_effects_once(here):
    """The library counts its calls in shared memory, and says so on standard output."""
    here.run(CLANG, "-shared", "-fPIC", "-o", "libcount.so", here.write("count.c", """#include <unistd.h>
        void count(int *calls) { ++*calls; }
        void say(void) { write(1, "called ", 7); }"""))
    errors, run = errors_of(here, program("""#include <sys/mman.h>
        #include <sys/wait.h>
        void count(int *calls), say(void);
---     int *calls = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        @target data map(tofrom: a[0:N])
        {
        @target
        DOUBLE
        count(calls);
        say();
        }
        printf("%d %d", *calls, wait(NULL));"""), here / "libcount.so")
    assert (errors, run.stdout) == ([], "called 1 -1")


def test_collectives_of_mpi(here):
    flags = here.run("mpicc", "--showme:compile").stdout.split()
    flags += here.run("mpicc", "--showme:link").stdout.split()
    errors, run = errors_of(here, program("""#include <mpi.h>
---     double *b = counted(), *c = counted(), *d = counted();
        MPI_Init(NULL, NULL);
        @target map(to: a[0:N], b[0:N], c[0:N], d[0:N])
        for (int i = 9; i < N; i++) s += a[i] = b[i] = c[i] = d[i] = -1;
        MPI_Allreduce(a, b, N, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD);
        MPI_Allreduce(MPI_IN_PLACE, &s, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD);
        MPI_Bcast(c, N, MPI_REAL8, 0, MPI_COMM_WORLD);
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, d, 9, MPI_REAL8, MPI_COMM_WORLD);
        printf("%g", sum(b));
        MPI_Finalize();"""), *flags)
    assert findings_of({"findings": errors}) == ["lost-write s", "stale-data a", "stale-data c"], run.stderr


def test_a_kernel_that_counts_on_many_teams_gets_no_advice(here):
    profile = here.profile("audit", here.build("audit", program("""
        @target teams map(tofrom: a[0:N])
        a[omp_get_team_num() % N] = -1;
        printf("%g", a[N - 1]);""")))
    assert not [each for each in profile["findings"] if each.get("suggestion")]
    assert "numbers its threads" in profile["run"].stderr
