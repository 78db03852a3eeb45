"""A gate passes only on a run that was seen whole, and no output is lost."""
import json

import pytest
from conftest import GUARDS, moved

pytestmark = pytest.mark.sanitized
GENEROUS = "--max-bytes=1G"


def assert_passes_no_gate(here, name, cause):
    here.profile("trace", here.build("trace", GUARDS / "may_fail.c", output="good"), name="good.json")
    here.mapwise("diff", "good.json", "good.json", "--max-growth=0%")
    for command in (["report", name, GENEROUS], ["report", name, "--fail-on=round-trip"],
                    ["diff", "good.json", name, "--max-growth=900%"],
                    ["diff", name, "good.json", "--max-growth=1e9%"]):
        failures = [line for line in here.mapwise(*command, status=1).stderr.splitlines()
                    if "gate failed" in line]
        assert any(cause in line for line in failures), failures
    (run,) = json.loads(here.mapwise("report", name, "--format=sarif").stdout)["runs"]
    assert not run["invocations"][0]["executionSuccessful"]


def test_a_program_that_never_started(here):
    here.profile("trace", "sh", "-c", "./missing", status=127)
    assert_passes_no_gate(here, "profile.json", "never started (exit status 127)")
    assert "never offloaded" not in here.mapwise("report", "profile.json").stdout


def test_a_program_that_failed_half_way(here):
    here.profile("trace", here.build("trace", GUARDS / "may_fail.c"), "x", status=1)
    assert_passes_no_gate(here, "profile.json", "failed (exit status 1)")
    assert "exit status 1" in here.mapwise("report", "profile.json").stdout


def test_a_program_that_never_offloaded(here):
    here.profile("trace", "true")
    assert_passes_no_gate(here, "profile.json", "never offloaded")
    assert "never offloaded" in here.mapwise("trace", GENEROUS, "--", "true", status=1).stderr


def test_unified_shared_memory(here):
    here.profile("trace", here.build("trace", GUARDS / "may_fail.c", "-DUSM"))
    assert_passes_no_gate(here, "profile.json", "shares memory")


def test_a_program_that_ran_without_the_tracer(here):
    profile = here.profile("trace", here.build("trace", GUARDS / "may_fail.c"))
    del profile["run"]
    here.write("lost.json", json.dumps(profile | {"untraced_programs": 1}))
    assert_passes_no_gate(here, "lost.json", "without the tracer")


def test_a_cleared_environment_does_not_hide_bytes(here):
    app = here.build("trace", GUARDS / "may_fail.c")
    here.mapwise("trace", "--max-bytes=100", "--", "env", "-i", app, status=1)


@pytest.mark.parametrize("rank_variable, size", [
    ("OMPI_COMM_WORLD_RANK", {"OMPI_COMM_WORLD_SIZE": "2"}), ("FLUX_TASK_RANK", {"FLUX_JOB_SIZE": "2"}),
    ("PALS_RANKID", {"MAPWISE_RANKS": "2"}), ("PALS_RANKID", {}), ("PMIX_RANK", {})])
def test_each_rank_has_its_own_file_and_all_are_needed(here, rank_variable, size):
    app = here.build("trace", GUARDS / "may_fail.c")
    for rank in "01":
        here.mapwise("trace", GENEROUS, "-o", "p.json", "--", app, env={rank_variable: rank} | size)
    assert sorted(path.name for path in here.path.glob("p.*")) == ["p.0.json", "p.1.json"]
    both = here.mapwise("report", "p.0.json", "p.1.json", GENEROUS, status=0 if size else 1)
    assert ("set MAPWISE_RANKS" in both.stderr) == (not size)
    assert_passes_no_gate(here, "p.0.json", "lacks 1 rank" if size else "did not tell the job's size")
    assert_passes_no_gate(here, "p.1.json", "lacks 1 rank")


def test_a_launcher_inside_the_trace_must_tell_its_size_too(here):
    launch = ["--", "env", "PALS_RANKID=0", here.build("trace", GUARDS / "may_fail.c")]
    assert "set MAPWISE_RANKS" in here.mapwise("trace", GENEROUS, *launch, status=1).stderr
    here.mapwise("trace", GENEROUS, *launch, env={"MAPWISE_RANKS": "1"})


def test_a_batch_script_is_no_rank(here):
    here.profile("trace", here.build("trace", GUARDS / "may_fail.c"), env={"SLURM_PROCID": "0"})
    here.mapwise("report", "profile.json", GENEROUS)


def test_a_kind_that_cannot_be_judged_for_a_variable(here):
    profile = here.profile("audit", here.build("audit", GUARDS / "may_fail.c"))
    del profile["run"]
    next(site for site in profile["sites"] if site["variable"] == "a")["usage"]["escaped"] = True
    here.write("escaped.json", json.dumps(profile))
    here.mapwise("report", "profile.json", "--fail-on=stale-data")
    done = here.mapwise("report", "escaped.json", "--fail-on=stale-data", status=1)
    assert "stale-data cannot be judged for a" in done.stderr
    here.mapwise("report", "escaped.json", "--fail-on=stale-data", "--suppress=stale-data:a")
    here.mapwise("report", "escaped.json", "--fail-on=round-trip,unmapped-access")


def test_waste_that_an_error_causes_is_neither_reported_nor_passed(here):
    profile = here.profile("audit", here.build("audit", """int main(void) { int a[999] = {1};
        for (int step = 0; step < 3; step++)
        #pragma omp target map(to: a)
        for (int i = 0; i < 999; i++) a[i]++;
        return a[5] == 77; }"""), status=1)
    assert {finding["kind"] for finding in profile["findings"]} == {"stale-data", "repeated-allocation"}
    done = here.mapwise("report", "profile.json", "--fail-on=duplicate-transfer", status=1)
    assert "cannot be judged for a until its stale-data is mended" in done.stderr
    here.mapwise("report", "profile.json", "--fail-on=duplicate-transfer", "--suppress=duplicate-transfer:a")


def test_stale_data_behind_a_device_pointer_fails_its_gate(here):
    app = here.build("audit", GUARDS / "stale_behind_device_pointer.c")
    assert "gate failed" in here.mapwise("audit", "--fail-on=stale-data", "--", app, status=1).stderr


def test_two_outputs_cannot_share_a_file(here):
    (here / "link").symlink_to(".")
    for first, second in [("a.json", "link/a.json"), ("-", "/dev/stdout")]:
        assert "would be lost" in here.refusal("trace", "-o", first, "--timeline", second, "--", "true")


def test_a_dash_is_standard_output(here):
    app = here.build("trace", GUARDS / "may_fail.c")
    assert moved(json.loads(here.mapwise("trace", "-o", "-", "--", app).stdout)["totals"]) == (4016, 16)
    assert json.loads(here.mapwise("trace", "--timeline", "-", "--", app).stdout)["traceEvents"]
    assert not (here / "-").exists()
