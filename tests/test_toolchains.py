"""Programs of other LLVM versions, known and unknown, and the compiler wrappers as one word."""
import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import BUILD, CASES, CLANG, LLVM, OFFLOAD, PROGRAMS, findings_of, moved

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mapwise"
INSTALLED = {major: clang for major, clang in [
    (19, Path("/usr/lib/llvm-19/bin/clang")), (22, CACHE / "llvm-22/usr/lib/llvm-22/bin/clang"),
    (LLVM, CLANG)] if clang.exists()}
OTHER = next((major for major in INSTALLED if major != LLVM), None)
needs_both = pytest.mark.skipif(not {19, 22} <= INSTALLED.keys(), reason="needs 'make setup LLVM=22'")
each_version = pytest.mark.parametrize("major", sorted(INSTALLED))


def build(here, major, source, *flags, output="app"):
    clang = INSTALLED[major]
    if isinstance(source, str):
        source = here.write(f"{output}.c", source).name
    here.run(clang, "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu", "-O1", "-g",
             f"-Wl,-rpath,{clang.parents[1] / 'lib'}", source, *flags, "-o", output)
    return here / output


@each_version
def test_each_clause_is_one_row(here, major):
    profile = here.profile("trace", build(here, major, """#include <stdlib.h>
        struct grid { double *cells; };
        #pragma omp declare mapper(deep: struct grid g) map(g, g.cells[0:30])
        #pragma omp declare target
        double *global;
        #pragma omp end declare target
        int main(void) {
          double *local = calloc(10, 8);
          struct grid grid = {calloc(30, 8)};
          global = calloc(20, 8);
          #pragma omp target map(to: local[0:10]) map(from: global[0:20])
          global[0] = local[0];
          #pragma omp target map(mapper(deep), to: grid)
          (void)grid.cells[0];
        }"""))
    rows = [(site["expression"], *moved(site)) for site in profile["sites"]]
    assert sorted(row for row in rows if "[" in row[0]) == [
        ("g.cells[0:30]", 240, 0), ("global[0:20]", 0, 160), ("local[0:10]", 80, 0)]
    assert [row for row in rows if row[0] == "pointer attachment"] == [("pointer attachment", 8, 0)] * 2


@each_version
@pytest.mark.parametrize("kernel_first", [False, True])
def test_unified_memory_passes_no_gate_on_bytes(here, major, kernel_first):
    """LLVM 19's entry for the directive begins with a zero, as all later versions' entries do."""
    requires = "#pragma omp requires unified_shared_memory\n"
    kernel = "void run(int *a) {\n#pragma omp target\n++*a;\n}"
    first = here.write("first.c", requires + kernel * kernel_first)
    app = build(here, major, first, here.write("second.c", requires + """int main(void) {
          int a[100] = {0};
          #pragma omp target map(a)
          a[0]++;
        }"""))
    done = here.mapwise("trace", "--max-bytes=1", "--", app, status=1)
    assert re.search("gate failed.*share[sd] memory", done.stderr)


@needs_both
def test_a_program_with_two_runtimes_is_told_why_it_crashes(here):
    other_runtime = INSTALLED[OTHER].parents[1] / "lib/libomptarget.so"
    app = build(here, LLVM, CASES / "half_used_sum.c", "-lomptarget", other_runtime,
                f"-Wl,-rpath,{other_runtime.parent}")
    assert f"runtimes of both LLVM {LLVM} and LLVM {OTHER}" in here.refusal("trace", "--", app)


@needs_both
@pytest.mark.parametrize("order", [(19, 22), (22, 19)])
def test_plugins_with_two_runtimes_are_refused(here, order):
    plugins = [build(here, major, """int twice(int x) {
          #pragma omp target map(x)
          x *= 2;
          return x;
        }""", "-shared", "-fPIC", output=f"plugin{major}.so") for major in order]
    here.run(CLANG, here.write("host.c", """#include <dlfcn.h>
        int main(int count, char **paths) {
          for (int i = 1; i < count; i++)
            ((int (*)(int))dlsym(dlopen(paths[i], RTLD_NOW), "twice"))(i);
        }"""), "-o", "host")
    assert "runtimes of both LLVM {} and LLVM {}".format(*order) \
        in here.refusal("trace", "--", "./host", *plugins)


RUNTIME = """void __tgt_register_lib(void *library) {}
    void __tgt_target_data_begin_mapper(void) {}
    int __tgt_target_kernel(void) { return 0; }
    int omp_get_default_device(void) { return 0; }
    int omp_target_is_present(void) { return 0; }
    int omp_get_num_devices(void) { return 1; }"""
CALLER = """#include <stdio.h>
    void __tgt_register_lib(void *), __tgt_target_data_begin_mapper(void *, long, int, ...);
    int __tgt_target_kernel(void *, long, int, int, void *, void *);
    int main(void) {
      static long entry[7] = {0, ENTRY | 1 << 16, 0, (long)"kernel"};
      static long library[4] = {0, 0, (long)entry, (long)(entry + 7)}, launch[13] = {KERNEL};
      long size = 8, type = TYPE;
      void *begin = &size;
      __tgt_register_lib(library);
      __tgt_target_data_begin_mapper(0, 0, 1, &begin, &begin, &size, &type, NULL, NULL);
      __tgt_target_kernel(0, 0, 1, 1, 0, launch);
      puts("done");
    }"""


@pytest.mark.parametrize("major, change, cause", [
    (23, {}, "the offload runtime of LLVM 23, and mapwise knows only LLVM 19 to 22"),
    (18, {}, "the offload runtime of LLVM 18"),
    (19, {}, "built with LLVM 20 or later, but the offload runtime is LLVM 19's"),
    (22, {"ENTRY": 2}, "unknown layout for its table of kernels"),
    (22, {"TYPE": 0x8001}, "the map-type bits 0x8000"),
    (22, {"KERNEL": 4}, "kernel arguments of version 4")])
def test_what_is_not_recognised_runs_and_is_refused(here, major, change, cause):
    runtime = f"libomptarget.so.{major}.1"
    here.run(CLANG, "-shared", "-fPIC", here.write("runtime.c", RUNTIME), f"-Wl,-soname,{runtime}",
             "-o", runtime)
    settings = {"ENTRY": 1, "TYPE": 1, "KERNEL": 3} | change
    here.run(CLANG, here.write("app.c", CALLER), *[f"-D{name}={settings[name]}" for name in settings],
             runtime, "-Wl,-rpath,$ORIGIN", "-o", "app")
    done = here.mapwise("trace", "--", "./app", status=2)
    assert done.stdout == "done\n" and cause in done.stderr


@needs_both
def test_the_wrapper_refuses_device_code_of_another_version(here):
    build(here, OTHER, CASES / "half_used_sum.c", "-c", output="app.o")
    here.run(INSTALLED[OTHER], "-c", here.write("host.c", "int only_on_the_host;"))
    here.run("ar", "rc", "libapp.a", "host.o", "app.o")
    for inputs in ["app.o"], ["libapp.a"], ["-L", ".", "-lapp"]:
        assert f"holds device code from LLVM {OTHER}" in here.refusal("cc", *inputs)
    here.mapwise("cc", "-c", CASES / "half_used_sum.c", "-o", "app.o")
    here.mapwise("cc", "app.o", "host.o")


def test_a_members_section_counts_from_its_pointer(here):
    """LLVM 22 no longer marks such a section as lying behind a pointer."""
    app = here.build("audit", """#include <stdlib.h>
        int main(int first, char **arguments) {
          struct { int count; double *cells; } grid = {0, calloc(2000, 8)};
          #pragma omp target map(tofrom: grid.cells[first:1000])
          for (int i = 100; i < 200; i++)
            grid.cells[i]++;
          return grid.cells[100] != 1;
        }""")
    assert [finding["suggestion"] for finding in here.profile("audit", app)["findings"]] \
        == ["map(tofrom: grid.cells[99:101])"]  # As aligned as element 1, where the section began.


def test_make_finds_the_wrapper_through_links_on_the_path(here):
    (here / "links").mkdir()
    for name in "cc", "clang", f"clang-{LLVM}":
        (here / "links" / name).symlink_to(os.path.relpath(BUILD / "bin/mapwise-cc", here / "links"))
    shutil.copy(CASES / "half_used_sum.c", here / "app.c")
    here.run("make", "app", "CC=cc", env={"PATH": f"{here / 'links'}:{os.environ['PATH']}"})
    assert "oversized-range A" in findings_of(here.profile("audit", "./app", status=1))


def test_cmake_takes_the_wrapper_as_its_compiler(here):
    here.run("cmake", "-S", PROGRAMS / "app", "-B", ".", "-DCMAKE_CXX_COMPILER=mapwise-c++",
             f"-DCMAKE_CXX_FLAGS={OFFLOAD[0]}", env={"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"})
    here.run("cmake", "--build", ".")
    assert "round-trip cells" in findings_of(here.profile("audit", "./app"))
