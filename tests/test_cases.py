"""Programs with known mistakes, and correct ones, under trace and under audit."""
import json
import re

import pytest
from conftest import CASES, MAPWISE, OFFLOAD, CLANG, PROGRAMS, findings_of, moved

pytestmark = pytest.mark.sanitized
EXPECTED = json.loads((CASES / "expected.json").read_text())
TRACE_KINDS = {"duplicate-transfer", "round-trip", "repeated-allocation", "never-unmapped"}
MODES = ["trace", "audit"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", EXPECTED)
def test_case(here, name, mode):
    case = EXPECTED[name]
    profile = here.profile(mode, here.build(mode, CASES / f"{name}.c"), status=None)
    assert moved(profile["totals"]) == moved(case)
    wanted = [finding for finding in case["findings"] if mode == "audit" or finding["kind"] in TRACE_KINDS]
    assert findings_of(profile) == sorted(findings_of({"findings": wanted})
                                          + case.get("also", {}).get(mode, []))
    for finding in wanted:
        assert any(finding.items() <= found.items() for found in profile["findings"]), finding
    errors = any(finding["severity"] == "error" for finding in profile["findings"])
    assert profile["run"].returncode == (case["exit"] or errors)
    assert profile["complete"] == (case["exit"] == 0)
    if not errors:
        assert profile["run"].stdout == case.get("stdout", profile["run"].stdout)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("source", sorted(PROGRAMS.glob("*.c*")), ids=lambda path: path.stem)
def test_program_has_exactly_its_findings(here, source, mode):
    text = source.read_text()
    if mode == "trace" and "runs only under an audit" in text:
        assert "trace:" not in text
        return
    labels = re.search(f"{mode}:((?:.*,\n[ */]+)*.*)", text)[1]
    wanted = sorted(label.strip(" */\n") for label in labels.split(",") if label.strip())
    assert findings_of(here.profile(mode, here.build(mode, source), status=None)) == wanted


@pytest.mark.parametrize("mode", MODES)
def test_cmake_project_with_an_archive_and_a_shared_library(here, mode):
    compiler, flags = ((f"{MAPWISE} c++", "-fopenmp --offload-arch=sm_90") if mode == "audit"
                       else (f"{CLANG}++", " ".join([*OFFLOAD, "-g"])))
    here.run("cmake", "-S", PROGRAMS / "app", "-B", ".", "-DCMAKE_BUILD_TYPE=Release",
             env={"CXX": compiler, "CXXFLAGS": flags})
    here.run("cmake", "--build", ".")
    profile = here.profile(mode, "./app")
    assert profile["run"].stdout == "142437.689 6\n"
    assert moved(profile["totals"]) == (4 * 32000 + 4000 + 8, 3 * 32000 + 4000 + 8)
    assert {site["file"].rsplit("/")[-1] for site in profile["sites"]} \
        == {"smooth.cpp", "norm.cpp", "solver.hpp"}
    assert "round-trip cells" in findings_of(profile)
    suggestions = {finding.get("suggestion") for finding in profile["findings"]} - {None}
    assert suggestions == ({"map(tofrom: cells[0:1500])"} if mode == "audit" else set())
