"""SARIF within the rules of GitHub's code scanning."""
import json
import shutil

import pytest
from conftest import CASES

pytestmark = pytest.mark.sanitized


def sarif_run(here, *arguments, **options):
    (run,) = json.loads(here.mapwise("report", "--format=sarif", *arguments, **options).stdout)["runs"]
    return run


def uris(run):
    return {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            for result in run["results"]}


@pytest.fixture
def repository(here):
    """A repository whose program is built in one folder from a source in another."""
    top = here / "repository"
    for folder in (".git", "build", "my src"):
        (top / folder).mkdir(parents=True)
    shutil.copy(CASES / "half_used_sum.c", top / "my src/sum.c")
    here.mapwise("cc", "../my src/sum.c", "-o", "app", cwd=top / "build")
    here.profile("audit", top / "build/app", status=1)
    return top


def test_paths_start_from_the_top_of_the_repository(here, repository):
    profile = here / "profile.json"
    assert uris(sarif_run(here, profile, cwd=repository / "build")) == {"my%20src/sum.c"}
    assert uris(sarif_run(here, profile, "--source-root", repository)) == {"my%20src/sum.c"}
    assert uris(sarif_run(here, profile, cwd=repository.rename(here / "moved"))) == {"my%20src/sum.c"}


def test_reports_show_paths_from_the_current_folder(here, repository):
    assert "\nmy src/sum.c:9: " in here.mapwise("report", here / "profile.json", cwd=repository).stdout


def test_suppressed_findings_are_no_alerts(here, repository):
    run = sarif_run(here, "profile.json", "--suppress=*:B", "--suppress=oversized-range:sum")
    assert sorted((result["level"], result["properties"]["variable"]) for result in run["results"]) \
        == [("error", "sum"), ("warning", "A")]


def test_a_result_without_a_line_has_a_location_and_a_described_rule(here):
    here.build("trace", CASES / "weights_sent_every_step.c", debug=False)
    here.profile("trace", "./app")
    run = sarif_run(here, "profile.json")
    assert uris(run) == {"app"}
    rules = run["tool"]["driver"]["rules"]
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    assert all(rule[part]["text"] for rule in rules
               for part in ("shortDescription", "fullDescription", "help"))
