"""The unit tests of the analysis, under the sanitizers."""
from conftest import SANITIZED_BUILD


def test_analysis(here):
    assert "[  PASSED  ]" in here.run(SANITIZED_BUILD / "tests/analysis").stderr
