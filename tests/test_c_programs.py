"""The C tests, plain and under the sanitizers, and the fuzzer."""
import shutil

import pytest
from conftest import BUILD, ROOT


@pytest.mark.parametrize("program", ["unit", "sanitized/tests/unit"])
def test_library_and_variants(here, program):
    # libomp loses the team of a thread that has ended. With stacks this short, only its own blocks match.
    suppressions = here.write("leaks", "leak:libomp.so\n")
    done = here.run(BUILD / "tests" / program,
                    env={"LSAN_OPTIONS": f"suppressions={suppressions}:malloc_context_size=2"})
    assert done.stderr.count("[  PASSED  ]") == 4


def test_library_on_one_core(here):
    assert here.run("taskset", "-c", "0", BUILD / "tests/unit").stderr.count("[  PASSED  ]") == 4


def test_fuzzing_the_parsers(here):
    shutil.copytree(ROOT / "tests/samples", here / "corpus")
    for number, text in enumerate(["64Mi", "12.5%", "1e6", "a.b[i ? 1 : 2:n][0:4]", "(*p)[::n:4]"]):
        here.write(f"corpus/{number}", text)
    done = here.run(BUILD / "tests/fuzzed/tests/fuzz", "corpus", "-seed=1", "-runs=6000")
    assert "Done 6000 runs" in done.stderr
