"""Fortran programs under `mapwise fc` and an audit.

A comment `! KIND VARIABLE: SUGGESTION` in tests/fortran expects that finding at the next statement.
These labels are model-labelled."""
import re

import pytest
from conftest import LLVM, ROOT, findings_of

pytestmark = pytest.mark.sanitized
FORTRAN = ROOT / "tests/fortran"
KINDS = re.findall(r'^FINDING_KIND\(\w+, "([a-z-]+)"', (ROOT / "src/model/finding_kinds.def").read_text(), re.M)
LABEL = re.compile(rf"^ *! ({'|'.join(KINDS)})(?: (\S+?))?(?:: (.*))?$", re.M)


def audited(here, source, **options):
    here.mapwise("fc", "-O2", source, "-o", "app")
    return here.profile("audit", "./app", **{"status": None} | options)


@pytest.mark.parametrize("source", sorted(FORTRAN.glob("*.f90")), ids=lambda path: path.stem)
def test_program_has_exactly_its_findings(here, source):
    text = source.read_text()
    if LLVM < 22 and "Needs LLVM 22" in text:
        pytest.skip("Flang cannot compile it")
    profile = audited(here, source)
    labels = LABEL.findall(text)
    assert findings_of(profile) == sorted(f"{kind} {variable}".strip() for kind, variable, _ in labels)
    found = {(one["kind"], one["variable"], one.get("suggestion")) for one in profile["findings"]}
    assert {label for label in labels if label[2]} <= found
