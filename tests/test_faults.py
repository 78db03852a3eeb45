"""One small program for each kind of fault, and for each way to raise a false alarm."""
import json
import re

import pytest
from conftest import ROOT

pytestmark = pytest.mark.sanitized
FAULTS = ROOT / "tests/faults"
EXPECTED = json.loads((FAULTS / "expected.json").read_text())


def matches(wanted, found):
    words = found["message"] + found.get("cure", "")
    return (wanted["kind"] == found["kind"]
            and all(wanted[key] == found.get(key) for key in ("variable", "suggestion") if key in wanted)
            and wanted.get("at", "") in found.get("source", "")
            and wanted.get("cause", "") in found.get("directive", {}).get("source", "")
            and wanted.get("says", "") in words)


def with_suggestions(text, findings):
    """Each replaces its variable's own map clause, or is added to a directive that has none."""
    lines = text.split("\n")
    for finding in (each for each in findings if each.get("suggestion")):
        at = finding.get("directive", finding)["line"] - 1
        clause = rf"map\((\w+: )?{re.escape(finding['variable'])}(\[[^]]*\])*\)"
        line, count = re.subn(clause, finding["suggestion"], lines[at])
        lines[at] = line if count else f"{line} {finding['suggestion']}"
    return "\n".join(lines)


@pytest.mark.parametrize("name", EXPECTED)
def test_fault(here, name):
    case, (source,) = EXPECTED[name], FAULTS.glob(f"{name}.c*")
    app = here.build("audit", source, *case.get("flags", []))
    profile = here.profile("audit", app, env=case.get("env"), status=None)
    findings = profile["findings"]
    for wanted in case["findings"]:
        assert any(matches(wanted, found) for found in findings), profile["run"].stderr
    # An error that is not listed is a false alarm, or follows from another.
    kinds = {wanted["kind"] for wanted in case["findings"]} | set(case.get("also", []))
    assert {each["kind"] for each in findings if each["severity"] == "error"} <= kinds, profile["run"].stderr
    assert not {each["kind"] for each in findings} & set(case.get("absent", []))
    assert not (case.get("clean") and findings), profile["run"].stderr
    assert not [each for each in findings
                if each.get("suggestion") and each["variable"] in case.get("no_suggestion", [])]
    least, most = case.get("needed_bytes", (0, float("inf")))
    assert least <= profile["summary"].get("needed_bytes", 0) <= most
    if case.get("advice_keeps_output"):
        pasted = here.write(source.name, with_suggestions(source.read_text(), findings))
        assert here.run(here.build("trace", pasted)).stdout == here.run(here.build("trace", source)).stdout
