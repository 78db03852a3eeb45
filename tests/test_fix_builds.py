"""`mapwise fix` rebuilds a program however it was built, and refuses clearly where it cannot."""
import os

import pytest
from conftest import BUILD, CLANG, ROOT

SOURCES = {
    "include/field.h": """#pragma once
struct field { double *cells; int count; };
void scale(struct field *field);
void run(struct field *field, int steps);
""",
    "lib/scale.c": """#include "field.h"
void scale(struct field *field) {
  double *cells = field->cells;
  int count = field->count;
#pragma omp target teams distribute parallel for map(cells[0:count])
  for (int i = 0; i < count; i++) cells[i] = FACTOR * cells[i] + 1;
}
""",
    "lib/run.c": """#include "field.h"
void run(struct field *field, int steps) {
  for (int step = 0; step < steps; step++)
    scale(field);
}
""",
    "main.c": """#include "field.h"
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int count = 0;
  if (scanf("%d", &count) != 1) return 3;
  struct field field = {calloc(count, sizeof(double)), count};
  run(&field, 10);
  printf("%g\\n", field.cells[count - 1]);
}
""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(app C)
add_library(field lib/scale.c lib/run.c)
target_include_directories(field PUBLIC include)
target_compile_definitions(field PRIVATE FACTOR=2)
add_executable(app main.c)
target_link_libraries(app field)
"""}
COMPILE = ("cd lib && echo '-I../include -DFACTOR=2' >flags && $CC @flags -MD -fPIC -c scale.c run.c && "
           "cd .. && ")
BUILDS = {
    "one command": "$CC -Iinclude -DFACTOR=2 main.c lib/*.c -o app",
    "objects that are gone": COMPILE + "$CC -Iinclude -c main.c && $CC main.o lib/*.o -o app && "
                                       "rm main.o lib/*.o",
    "archive": COMPILE + "ar rc libfield.a lib/*.o && $CC -Iinclude main.c -L. -lfield -o app",
    "shared library": COMPILE + "$CC -shared lib/*.o -o libfield.so && "
                                "$CC -Iinclude main.c -L. -lfield '-Wl,-rpath,$ORIGIN' -o app",
    "CMake": "cmake -B out . && make -C out && cp out/app .",
    "CMake, shared": "cmake -B out -DBUILD_SHARED_LIBS=ON . && make -C out && cp out/app ."}


def build(here, way="one command"):
    for name, text in SOURCES.items():
        (here / name).parent.mkdir(exist_ok=True)
        here.write(name, text)
    here.run("bash", "-c", BUILDS[way], env={"CC": str(BUILD / "bin/mapwise-cc")})


def files_in(here):
    return {path: path.read_bytes() for path in here.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize("way", BUILDS)
def test_each_way_to_build_is_repeated_and_leaves_nothing(here, way):
    build(here, way)
    (here / "tmp").mkdir()
    before = files_in(here)
    done = here.mapwise("fix", "--", "./app", input="1000", env={"TMPDIR": str(here / "tmp")})
    assert "160,000 bytes -> 16,000" in done.stderr
    assert ("+  double *cells = field->cells;\n"
            "+#pragma omp target data map(tofrom: cells[0:field->count])\n") in done.stdout
    assert done.stdout.startswith("--- a/lib/run.c\n+++ b/lib/run.c\n")
    assert files_in(here) == before


@pytest.mark.parametrize("name", ["lib/scale.c", "include/field.h"])
def test_a_changed_source_is_refused(here, name):
    build(here)
    here.write(name, SOURCES[name] + "/* new */\n")
    refusal = here.refusal("fix", "--apply", "--", "./app", input="9")
    assert f"{name} has changed since the program was built" in refusal


def test_a_file_that_was_only_touched_is_taken(here):
    build(here)
    for name in SOURCES:
        (here / name).touch()
    assert "Rebuilt and audited" in here.mapwise("fix", "--", "env", "./app", input="99").stderr


def test_a_missing_source_is_named(here):
    build(here)
    (here / "lib/run.c").unlink()
    assert "the source lib/run.c is missing" in here.refusal("fix", "--", "./app")


def test_the_patch_never_replaces_a_source(here):
    build(here)
    here.refusal("fix", "-o", "main.c", "--", "./app", input="9")
    assert (here / "main.c").read_text() == SOURCES["main.c"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_apply_changes_no_file_if_one_is_protected(here):
    build(here)
    (here / "lib/run.c").chmod(0o444)
    before = files_in(here)
    refusal = here.refusal("fix", "--apply", "--", "./app", input="9")
    assert "cannot write lib/run.c, so no file was changed" in refusal
    assert files_in(here) == before


def test_apply_changes_no_file_if_one_is_edited_meanwhile(here):
    loop = """{
  for (int step = 0; step < 9; step++)
#pragma omp target map(x[0:999])
    for (int i = 0; i < 999; i++) x[i]++;
}
"""
    other = here.write("other.c", "void other(int *x) " + loop)
    app = here.write("app.c", "#include <stdio.h>\nvoid other(int *x);\nstatic void own(int *x) " + loop + """
int main(void) {
  static int a[999], b[999];
  own(a), other(b);
  if (!fopen("ran", "wx")) fputs("/* new */\\n", fopen("other.c", "a"));
  return a[1] - b[1];
}
""")
    here.build("audit", app, other)
    texts = app.read_text(), other.read_text() + "/* new */\n"
    assert "other.c has changed since the program was built, so no file was changed" in \
        here.refusal("fix", "--apply", "--", "./app")
    assert (app.read_text(), other.read_text()) == texts


def test_a_silent_pipe_is_not_passed_over_in_silence(here):
    build(here)
    reading, writing = os.pipe()
    assert "nothing came on standard input" in here.refusal("fix", "--", "./app", stdin=reading)
    os.close(reading)
    os.close(writing)


def test_code_outside_the_audit_build_may_call_back(here):
    here.write("peek.c", "int *cells(void);\nint peek(void) { return cells()[1]; }\n")
    here.run(CLANG, "-c", "-fPIC", "peek.c")
    here.build("audit", """static int a[999];
int *cells(void) { return a; }
int peek(void);
int main(int argc, char **argv) {
  int sum = 0;
  for (int step = 0; step < 9; step++) {
#pragma omp target
    for (int i = 0; i < 999; i++) a[i]++;
    if (argc > 1) sum += peek();
  }
  return sum;
}
""", "peek.o")
    done = here.mapwise("fix", "--", "./app")
    assert done.stdout == "" and "which a function outside the audit build may use at app.c:9" in done.stderr


def test_what_cannot_be_fixed_gets_a_clear_message(here):
    here.build("plain", ROOT / "docs/examples/sum.c")
    assert "./app is not an audit build" in here.refusal("fix", "--", "./app")
    assert "there is no such program" in here.refusal("fix", "--", "./nothing")
    assert "name the program to run" in here.refusal("fix")
    build(here)
    assert "offloaded nothing, and exited with status 3" in here.refusal("fix", "--", "./app", input="")
    assert "run several times" in here.mapwise("fix", "--help").stdout
