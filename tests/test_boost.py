"""`mapwise boost`, against the stand-in driver of tests/boost.

On a machine with a GPU, MAPWISE_REAL_DRIVER=1 runs the C tests against the real driver.
"""
import json
import os
import re
import shutil
import signal

import pytest
from conftest import BUILD, CLANG, MAPWISE, ROOT

PLAIN, TSAN = BUILD / "tests/boost/plain", BUILD / "tests/boost/tsan"
STAND_IN = {"LD_LIBRARY_PATH": str(PLAIN)}
OTHER_CODE = {"OTHER_CUDA_CODE": str(PLAIN / "other_cuda_code.so")}
C_TESTS = [name for path in sorted((ROOT / "tests/boost").glob("*.c"))
           for name in re.findall(r"cmocka_unit_test\((\w+)\)", path.read_text())]
ROUND_TRIPS = [PLAIN / "tests", "idle_threads_sleep_and_take_no_signals"]
HAS_GPU = os.path.exists("/dev/nvidiactl")

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core stages no large copy")


def assert_ran(done, name):
    if f"[  SKIPPED ] {name}" in done.stdout:
        pytest.skip("it needs the stand-in")
    assert f"[       OK ] {name}" in done.stdout


@pytest.mark.parametrize("name", C_TESTS)
def test_property(here, name):
    driver = {} if os.environ.get("MAPWISE_REAL_DRIVER") else STAND_IN
    assert_ran(here.mapwise("boost", "--", PLAIN / "tests", name, env=driver | OTHER_CODE), name)


# The sanitizer sets the size of a thread's stack itself, so there every thread can start.
@pytest.mark.parametrize("name", [name for name in C_TESTS if "no_thread_can_start" not in name])
def test_property_under_thread_sanitizer(here, name):
    options = {"LD_LIBRARY_PATH": str(TSAN), "TSAN_OPTIONS": "halt_on_error=1:atexit_sleep_ms=0"}
    assert_ran(here.run(TSAN / "tests", name, env=options | OTHER_CODE), name)


@pytest.mark.skipif(HAS_GPU, reason="this machine has a GPU")
@pytest.mark.parametrize("options", [[], ["--summary"]])
def test_without_a_gpu_the_program_runs_as_it_is(here, options):
    done = here.mapwise("boost", *options, "--", "sh", "-c", 'echo "$LD_LIBRARY_PATH"; exit 5',
                        status=5, env={"LD_LIBRARY_PATH": "/mine"})
    assert done.stdout == "/mine\n"
    assert done.stderr == "mapwise: this machine has no NVIDIA GPU, so the program runs as it is\n"


def test_a_driver_without_a_gpu_is_reported(here):
    done = here.mapwise("boost", "--", *ROUND_TRIPS, status=3, env=STAND_IN | {"CUDA_VISIBLE_DEVICES": ""})
    assert done.stderr == "mapwise: CUDA finds no GPU that it can use, so boost changes nothing\n"


def test_streams_status_and_signals_are_the_programs_own(here):
    done = here.mapwise("boost", "--", "sh", "-c", 'cat; echo "$LD_LIBRARY_PATH" >&2; kill -TERM $$',
                        input="text", status=-signal.SIGTERM, env=STAND_IN)
    assert (done.stdout, done.stderr) == ("text", f"{BUILD.resolve()}/lib/mapwise/boost:{PLAIN}\n")


def test_summary(here):
    summary = here.mapwise("boost", "--summary", "--", *ROUND_TRIPS, env=STAND_IN).stderr
    assert "uploads      3 of 3 staged, 15.0 MiB of 15.0 MiB\n" in summary
    assert re.search(r"allocations  [1-4] of 6 reused\n", summary)


def test_summary_covers_all_processes_even_if_the_program_dies(here):
    done = here.mapwise("boost", "--summary", "--", "sh", "-c", '"$0" $1; "$0" $1; kill -KILL $$',
                        *ROUND_TRIPS, status=128 + signal.SIGKILL, env=STAND_IN)
    assert "mapwise boost, 2 processes:\n  uploads      6 of 6 staged" in done.stderr


def test_summary_says_when_nothing_came_through(here):
    assert "boost changed nothing" in here.mapwise("boost", "--summary", "--", "true", env=STAND_IN).stderr


def test_ranks_on_one_node_share_its_cores(here):
    ranks = {"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_LOCAL_SIZE": str(os.cpu_count())}
    summary = here.mapwise("boost", "--summary", "--", *ROUND_TRIPS, env=STAND_IN | ranks).stderr
    # That one thread gives kept memory back.
    assert "mapwise boost, rank 1:" in summary and " 1 thread\n" in summary


def test_a_statically_linked_cuda_runtime_counts_as_other_code(here):
    source = '#include <dlfcn.h>\nvoid *start(void) { return dlopen("libcuda.so.1", RTLD_NOW); }'
    library = here / "other.so"
    here.run(CLANG, "-shared", "-fPIC", here.write("other.c", source), "-o", library)
    done = here.mapwise("boost", "--summary", "--", PLAIN / "tests", "nothing_is_kept_beside_*",
                        env=STAND_IN | {"OTHER_CUDA_CODE": str(library)})
    assert "0 of 2 reused (no memory is kept" in done.stderr


@pytest.mark.parametrize("first, second", [("boost", "trace"), ("trace", "boost")])
def test_trace_works_in_either_order(here, first, second):
    app = here.build("plain", ROOT / "docs/examples/sum.c")
    words = {"boost": ["boost", "--"], "trace": ["trace", "-o", "both.json", "--"]}
    here.mapwise(*words[first], MAPWISE, *words[second], app, env=STAND_IN)
    assert json.loads((here / "both.json").read_text())["totals"] == here.profile("trace", app)["totals"]


def test_refusals(here):
    assert "name the program to run" in here.refusal("boost")
    assert "cannot run ./missing" in here.refusal("boost", "--", "./missing", env=STAND_IN)
    assert "cannot run ./missing" in here.refusal("boost", "--summary", "./missing", env=STAND_IN)
    for folder in ["bin", "lib/mapwise/boost"]:
        shutil.copytree(BUILD / folder, here / "a:b" / folder, symlinks=True)
    done = here.run(here / "a:b/bin/mapwise", "boost", "true", status=2, env=STAND_IN)
    assert "LD_LIBRARY_PATH cannot hold" in done.stderr
