"""A patch that was made from one input keeps the results for others.

MAPWISE_FIX_PROGRAMS=FIRST:END runs more programs, of twenty seeds each.
"""
import os
import random

import pytest
from generated_programs import EXIT_FLAG, SEEDS_PER_PROGRAM, program

PROGRAMS = range(*map(int, os.environ.get("MAPWISE_FIX_PROGRAMS", "0:3").split(":")))
REPEATABLE = {"OMP_NUM_THREADS": "1", "MALLOC_PERTURB_": "90"}


@pytest.mark.parametrize("number", PROGRAMS)
def test_results_stay_the_same_for_other_inputs(here, number):
    cplusplus = number % 3 == 2
    source = here.write("app.cpp" if cplusplus else "app.c", program(number, cplusplus))
    here.build("plain", source, "-w", "-O0", output="before", debug=False)
    here.build("audit", source, "-w", "-O0")
    report = here.mapwise("fix", "--apply", "--", "./app", 64, 4, 0, env=REPEATABLE).stderr
    assert "Rebuilt and audited" in report
    # The check must not be what saves the analysis.
    assert "trying fewer changes" not in report
    here.build("plain", source, "-w", "-O0", output="after", debug=False)

    draw = random.Random(number)
    inputs = [(1, 2, 0), (2, 0, 0), (9, 1, 63)]
    for exiting in [0] * 10 + draw.sample(range(1, SEEDS_PER_PROGRAM + 1), 4):
        inputs.append((draw.randint(1, 100), draw.randint(0, 5), draw.randrange(64) + exiting * EXIT_FLAG))
    for arguments in inputs:
        before, after = (here.run(name, *arguments, env=REPEATABLE) for name in ("./before", "./after"))
        assert before.stdout.splitlines() == after.stdout.splitlines(), arguments
