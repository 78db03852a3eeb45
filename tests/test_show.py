"""`mapwise show`, and the same code in results."""
import html
import re

import pytest
from conftest import ROOT
from test_driver import PWR015, VARIANTS, WORKLOADS

MAPS = ["full", "minimal", "persistent"]


def shown(here, workload, variant):
    return here.mapwise("show", f"--workload={workload}", f"--variant={variant}").stdout


def functions(code):
    return re.findall(r"^\w[\w ]*?(\w+)\(", code, re.M)


@pytest.mark.parametrize("workload", WORKLOADS)
def test_every_pair_is_quoted_from_the_source(here, workload):
    for variant in VARIANTS:
        code = shown(here, workload, variant)
        _, *parts = re.split(r"^/\* (src/\S+) \*/\n", code, flags=re.M)
        for path, text in zip(parts[::2], parts[1::2]):
            for function in text.strip().split("\n}"):
                assert function.strip() in (ROOT / path).read_text()
        loops = {"full": ["full"], "persistent": ["minimal", "persistent"],
                 "pipelined": [f"{workload}_kernel"]}.get(variant, ["minimal"])
        assert [name for name in functions(code) if name in MAPS + [f"{workload}_kernel"]] == loops
        assert ("run" in functions(code)) == (variant not in MAPS)


def test_the_lesson_compiles_on_its_own(here):
    """Whatever a student copies needs nothing of mapwise."""
    source = "#include <math.h>\n#include <stddef.h>\n#include <stdint.h>\n"
    for workload in WORKLOADS:
        for variant in MAPS:
            code = shown(here, workload, variant)
            source += re.sub(rf"\b({'|'.join(functions(code))})\(", rf"{workload}_{variant}_\1(", code)
    here.build("trace", source + "int main(void) {}\n", "-Werror=implicit-function-declaration")


def test_copied_code_moves_what_the_driver_reports(here):
    calls = {"full": "100, 0, 50", "minimal": "0, 50", "persistent": "0, 50, 1"}
    for row in here.results("compare", *PWR015, "--variant=" + ",".join(MAPS)):
        app = here.build("trace", "#include <stddef.h>\n%s int a[100], b[100], sum[100];\n"
                         "int main(void) { %s(a, b, sum, %s); }"
                         % (shown(here, "vecadd", row["variant"]), row["variant"], calls[row["variant"]]))
        totals = here.profile("trace", app)["totals"]
        assert totals == {key: row[key] for key in totals}


def test_defaults_lists_and_errors(here):
    done = here.mapwise("show", env={"OMP_TARGET_OFFLOAD": "disabled", "OMP_TOOL": "disabled"})
    assert done.stdout == shown(here, "vecadd", "minimal")
    assert functions(shown(here, "copy,dot", "full,minimal")) == ["full", "minimal"] * 2
    assert "did you mean 'saxpy'" in here.refusal("show", "--workload=saxp")
    assert "did you mean 'zero-copy'" in here.refusal("show", "--variant=zerocopy")
    assert "unexpected argument 'vecadd'" in here.refusal("show", "vecadd")


def test_results_carry_the_code(here):
    rows = {row["variant"]: row for row in here.results("compare", *PWR015)}
    page = html.unescape(here.mapwise("compare", *PWR015, "--format=html").stdout)
    for variant, row in rows.items():
        assert "#pragma omp target" in row["code"] and shown(here, "vecadd", variant).endswith(row["code"])
        assert row["directive"] in page and row["code"].strip() in page
    assert rows["persistent"]["directive"] \
        == "#pragma omp target data map(to: a[first:n], b[first:n]) map(from: sum[first:n])"
    assert rows["full"]["directive"].endswith("for map(to: a[0:size], b[0:size]) map(from: sum[0:size])")
    assert "omp_target_alloc" in rows["explicit"]["directive"]
    assert rows["pipelined"]["directive"] == "mapwise_stream"


def test_old_results_show_their_directive(here):
    page = here.mapwise("report", ROOT / "tests/samples/results-v1.json", "--format=html").stdout
    assert "each step: map(to: a[0:size])" in page
