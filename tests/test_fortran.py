"""Fortran programs under `mapwise fc`, a trace and an audit.

In tests/fortran, a comment `! KIND VARIABLE: SUGGESTION` expects that finding at the next statement, and
`! needed: BYTES` that floor. These labels are model-labelled."""
import re
import shutil

import pytest
from conftest import CLANG, LLVM, MAPWISE, ROOT, findings_of, moved

FORTRAN = ROOT / "tests/fortran"
EXAMPLES = ROOT / "docs/examples"
KINDS = re.findall(r'\(\w+, "([a-z-]+)"', (ROOT / "src/model/finding_kinds.def").read_text())
LABEL = re.compile(rf"^ *! ({'|'.join(KINDS)}) (\S+?)(?:: (.*))?$")
# Their mistakes have no cure that can be pasted.
WITHOUT_CURES = {"pointers", "newer"}


def audited(here, source):
    assert here.mapwise("fc", "-O2", source, "-o", "app").stderr == ""
    return here.profile("audit", "./app", status=None)


def serial_output(here, source):
    here.run(CLANG.with_name("flang-new"), source, "-o", "serial")
    return here.run("./serial").stdout


def labels_of(text):
    """Each with the line of its statement."""
    labels, waiting = [], []
    for number, line in enumerate(text.splitlines(), 1):
        if label := LABEL.match(line):
            waiting.append(label.groups())
        else:
            labels += [(*each, number) for each in waiting]
            waiting = []
    return labels


def cured(text, findings):
    """A suggestion replaces its variable's own map clause, or is added to a directive that has none."""
    lines = text.split("\n")
    for finding in findings:
        at = finding.get("directive", finding)["line"] - 1
        if finding.get("suggestion"):
            clause = rf"(?i)map\(\w+: ?{re.escape(finding['variable'])}(\([^)]*\))?\)"
            at += bool(re.search(clause, lines[at + 1]) and not LABEL.match(lines[at + 1]))
            line, count = re.subn(clause, finding["suggestion"], lines[at])
            lines[at] = line if count or finding["suggestion"] in line else f"{line} {finding['suggestion']}"
        elif insertion := re.match(r"put '(!\$omp .*?)' before line (\d+)$", finding.get("cure", "")):
            lines[int(insertion[2]) - 2] += f"\n{insertion[1]}"
    return "\n".join(lines)


@pytest.mark.parametrize("source", sorted(FORTRAN.glob("*.f*")), ids=lambda path: path.stem)
def test_program_has_exactly_its_findings_and_their_cures_work(here, source):
    text = source.read_text()
    if LLVM < 22 and "Needs LLVM 22" in text:
        pytest.skip("Flang cannot compile it")
    profile = audited(here, source)
    findings, report, labels = profile["findings"], profile["run"].stderr, labels_of(text)
    assert profile["exit_status"] == 0, report
    assert findings_of(profile) == sorted(f"{kind} {variable}" for kind, variable, *_ in labels), report
    for kind, variable, suggestion, line in labels:
        found = next(each for each in findings if (each["kind"], each["variable"]) == (kind, variable))
        assert suggestion in (None, found.get("suggestion")), report
        assert line in (found["line"], found.get("directive", found)["line"]) or kind == "stale-data", report
    assert not re.search(r"#pragma|mapwise fix|_QQ|\[\w*:\w*\]| in main\b", report)
    for needed in re.findall(r"! needed: (\d+)", text):
        assert profile["summary"]["needed_bytes"] == int(needed)

    if source.stem not in WITHOUT_CURES:
        if findings:
            profile = audited(here, here.write(source.name, cured(text, findings)))
        # An array gets advice on waste only once its error is gone.
        mended = {each["variable"] for each in findings if each["severity"] == "error"}
        assert not [each for each in profile["findings"] if each["severity"] == "error"
                    or each.get("suggestion") and each["variable"] not in mended], profile["run"].stderr
        assert profile["run"].stdout == serial_output(here, source)


def test_example_of_whole_arrays(here):
    profile = audited(here, EXAMPLES / "whole_arrays.f90")
    assert {(each["kind"], each["line"], each["suggestion"]) for each in profile["findings"]} == {
        ("oversized-range", 22, "map(to: a(1:500000))"), ("oversized-range", 22, "map(to: b(1:500000))"),
        ("oversized-range", 22, "map(from: total(1:500000))"),
        ("clobbered-host-data", 22, "map(from: total(1:500000))")}
    # The program prints one element of the result.
    assert profile["summary"]["needed_bytes"] == 4_000_004
    trace = here.profile("trace", "./app")
    assert {site["expression"]: moved(site) for site in trace["sites"] if site["origin"] == "clause"} == {
        "a": (4_000_000, 0), "b": (4_000_000, 0), "total": (0, 4_000_000)}
    assert {site["language"] for site in trace["sites"]} == {"fortran"}


def test_example_of_half_arrays(here):
    profile = audited(here, EXAMPLES / "half_arrays.f90")
    assert (profile["findings"], profile["run"].stdout.strip()) == ([], "1500000")


@pytest.mark.parametrize("name, start, change", [("sections.f90", "\ufeff", str.upper),
                                                 ("fixed_form.f", "", str.lower)])
def test_case_line_ends_and_name_do_not_matter(here, name, start, change):
    text = (FORTRAN / name).read_text()
    (here / "my source.txt").write_bytes((start + change(text)).replace("\n", "\r\n").encode())
    here.mapwise("fc", "-x", "f95", "-ffixed-form" if name.endswith(".f") else "-ffree-form",
                 "my source.txt", "-o", "app")
    findings = here.profile("audit", "./app")["findings"]
    found = {(each["line"], each["suggestion"].lower()) for each in findings}
    assert found == {(line, suggestion.lower()) for *_, suggestion, line in labels_of(text)}


@pytest.mark.skipif(LLVM >= 22, reason="Flang 22 cannot compile it")
def test_named_constant_array_is_only_sent(here):
    profile = audited(here, here.write("constant.f90", """integer, parameter :: steps(9) = [(i, i = 1, 9)]
        integer :: last(3)
        !$omp target parallel do map(from: last)
        do i = 1, 3
          last(i) = steps(i + 6)
        end do
        print '(3i2)', last
        end"""))
    assert (profile["findings"], profile["run"].stdout) == ([], " 7 8 9\n")
    assert moved(profile["totals"]) == (36, 12)


def test_errors_in_changing_columns_name_no_section(here):
    profile = audited(here, here.write("columns.f90", """real :: t(9, 4) = 1, u(9, 4) = 1, v(9, 4) = 1
        do j = 1, 4
          !$omp target map(from: t(2:8, j), u(2:8, j)) map(to: v(2:8, j))
          do i = 2, 8
            t(i, j) = t(i, j) + v(i + 1, j)
          end do
          u(2, j) = 0
          !$omp end target
        end do
        print *, t, u
        end"""))
    errors = {each["variable"]: each for each in profile["findings"] if each["severity"] == "error"}
    assert errors["t"]["message"].startswith("a kernel reads part of t, which nothing has filled")
    assert errors["u"]["message"].startswith("part of u is overwritten")
    assert errors["v"]["message"].startswith("a kernel reads part of v, outside v(2:8, j)")
    assert not errors["v"].get("suggestion")


def test_source_in_another_folder_has_one_name(here):
    (here / "build").mkdir()
    here.write("short.f90", """real :: a(9) = 1
        !$omp target teams distribute map(tofrom: a(1:8))
        do i = 1, 9
          a(i) = a(i) + 1
        end do
        end""")
    here.mapwise("fc", "../short.f90", "-o", "../app", cwd=here / "build")
    (error,) = here.profile("audit", "./app", status=1)["findings"]
    assert (error["file"], error["line"]) == ("../short.f90", 4)
    assert error["message"].endswith("outside a(1:8) from line 2")


@pytest.mark.parametrize("system", ["make", "cmake"])
def test_project_with_modules_an_archive_and_c(here, system):
    shutil.copytree(FORTRAN / "project", here.path, dirs_exist_ok=True)
    compilers = {"FC": f"{MAPWISE}-fc", "CC": f"{MAPWISE}-cc"}
    if system == "cmake":
        here.run("cmake", "-DCMAKE_BUILD_TYPE=Release", ".", env=compilers)
    here.run("make", env=compilers)
    profile = here.profile("audit", "./app")
    assert profile["run"].stdout == "4100.\n"
    assert {each["suggestion"] for each in profile["findings"]} \
        == {"map(tofrom: field(0:99))", "map(tofrom: values[0:500])"}


@pytest.mark.parametrize("statements, message", [
    ("!$omp target map(a)\ncall date_and_time(values=a)\n!$omp end target", "cannot follow DateAndTime"),
    ("a(1) = undeclared", "undeclared")])
def test_what_cannot_be_built_is_named(here, statements, message):
    source = here.write("bad.f90", f"implicit none\ninteger :: a(8)\n{statements}\nend\n")
    done = here.mapwise("fc", "-c", source, status=1)
    assert message in done.stderr and not (here / "bad.o").exists()
