"""`mapwise fix`: what it writes for each kind of program, and that the results hold for other inputs."""
import json
import re
import shutil

import pytest
from conftest import ROOT, moved

FIXES = ROOT / "tests/fixes"
EXPECTED = json.loads((FIXES / "expected.json").read_text())


def bytes_moved(here, program, arguments):
    return sum(moved(here.profile("trace", program, *arguments)["totals"]))


@pytest.mark.parametrize("name", EXPECTED)
def test_the_patch_is_right_for_other_inputs(here, name):
    want = EXPECTED[name]
    original = next(FIXES.glob(f"{name}.c*"))
    source = here / original.name
    shutil.copy(original, source)
    # Most of this test's time goes into its builds.
    audited, flags = want["audited"].split(), ["-O0"]
    here.build("plain", source, *flags, output="before")
    here.build("audit", source, *flags)
    report = here.mapwise("fix", "-o", "fix.patch", "--", "./app", *audited).stderr
    assert source.read_bytes() == original.read_bytes()
    assert "trying fewer changes" not in report
    for words in want.get("says", []):
        assert words in report
    here.run("patch", "-p1", "-i", "fix.patch")
    here.build("plain", source, *flags, output="after")
    here.build("audit", source, *flags)

    assert 0 < bytes_moved(here, "./after", audited) <= want["most_bytes"]
    for arguments in [audited] + [other.split() for other in want["others"]]:
        assert here.run("./after", *arguments).stdout == here.run("./before", *arguments).stdout
        if not want.get("audit_may_object"):
            here.mapwise("audit", "--", "./app", *arguments)
    again = here.mapwise("fix", "--", "./app", *audited)
    assert again.stdout == "" and "Nothing to change" in again.stderr


def fixed_example(here, name):
    source = here.write(name, (ROOT / "docs/examples" / name).read_text())
    here.build("audit", source)
    here.mapwise("fix", "--apply", "--", "./app")
    return source.read_text()


def test_ranges_keep_the_names_of_constants(here):
    text = fixed_example(here, "heat.c")
    assert "map(to: loss[0:LIVE]) map(heat[0:LIVE])" in text
    assert "#pragma omp target data map(tofrom: heat[0:LIVE]) map(to: loss[0:LIVE])\n  for (int step" in text


def test_a_minimal_range_cures_clobbered_data(here):
    assert "map(to: a[0:50], b[0:50]) map(from: sum[0:50])" in fixed_example(here, "sum.c")


def test_another_build_gets_its_updates_too(here):
    source = here.write("app.c", (FIXES / "inactive_code.c").read_text())
    here.build("plain", source, "-DVERIFY", output="before")
    here.build("audit", source)
    here.mapwise("fix", "--apply", "--", "./app", 1000, 5)
    here.build("plain", source, "-DVERIFY", output="after")
    assert here.run("./after", 77, 3).stdout == here.run("./before", 77, 3).stdout


def test_no_number_replaces_a_macro(here):
    source = here.write("app.c", (FIXES / "constants.c").read_text())
    here.build("plain", source, "-DLOG=11", output="before")
    here.build("audit", source)
    here.mapwise("fix", "--apply", "--", "./app", 5)
    assert "map(tofrom: grid, whole, part[0:HALF], measured)" in source.read_text()
    here.build("plain", source, "-DLOG=11", output="after")
    assert here.run("./after", 3).stdout == here.run("./before", 3).stdout


def test_comments_within_a_clause_are_kept(here):
    here.build("audit", """static int a[999], b[999];
int main(void) {
#pragma omp target map(a /* input */, /* "result" */ b)
  for (int i = 0; i < 999; i++) b[i] += a[i];
  return b[1];
}
""")
    assert 'map(to: a /* input */ /* "result" */) map(tofrom: b)' in here.mapwise("fix", "--", "./app").stdout


def test_line_ends_and_a_byte_order_mark_are_kept(here):
    clean = (FIXES / "host_sets_ends.c").read_bytes()
    results = []
    for text in clean, b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"):
        (here / "app.c").write_bytes(text)
        here.build("audit", here / "app.c")
        here.mapwise("fix", "-o", "fix.patch", "--", "./app", 500, 5, 1000)
        here.run("git", "apply", "--whitespace=nowarn", "fix.patch")
        results.append((here / "app.c").read_bytes())
    assert results[0] != clean
    assert results[1] == b"\xef\xbb\xbf" + results[0].replace(b"\n", b"\r\n")


def test_long_directives_are_wrapped(here):
    names = [f"a_rather_long_name_{index}" for index in range(8)]
    here.build("audit", f"""static double {", ".join(name + "[999]" for name in names)};
int main(void) {{
  for (int step = 0; step < 9; step++) {{
#pragma omp target
    for (int i = 0; i < 999; i++) {names[0]}[i] += {" + ".join(name + "[i]" for name in names[1:])};
  }}
  return {names[0]}[1];
}}
""")
    added = re.findall(r"^\+(?!\+)(.*)", here.mapwise("fix", "--", "./app").stdout, re.M)
    assert len(added) > 1 and all(len(line) <= 100 for line in added) and added[0].endswith(" \\")


def test_host_code_that_is_too_large_to_follow_does_not_stop_the_rest(here):
    level = "static double f{1}(int m) {{ return m > 9 ? f{0}(m) + f{0}(m - 1) + f{0}(2) : 1; }}\n"
    levels = "".join(level.format(depth, depth + 1) for depth in range(20))
    here.build("audit", "static double a[999], f0(int m);\n" + levels + """
static double f0(int m) { return m; }
int main(int argc, char **argv) {
  for (int step = 0; step < 9; step++) {
    double term = f20(argc);
#pragma omp target
    for (int i = 0; i < 999; i++) a[i] += term;
  }
  return a[1] != 9;
}
""", "-O0")
    assert "+#pragma omp target data map(tofrom: a)" in here.mapwise("fix", "--", "./app").stdout


def test_device_memory_is_bounded(here):
    here.build("audit", FIXES / "two_phases.c")

    def peak(*options):
        report = here.mapwise("fix", *options, "--", "./app", 1024, 5).stderr
        return float(re.search(r"holds ([\d.]+) KiB", report)[1])

    assert peak() == 24
    assert peak("--max-device-memory", "17Ki") == 16
    refusal = here.refusal("fix", "--max-device-memory", "1Ki", "--", "./app", 1024, 5)
    assert "one directive alone maps 8" in refusal


def test_sarif_has_the_same_edits(here):
    source = here.write("app.c", (FIXES / "half_used_steps.c").read_text())
    text = source.read_bytes()
    here.build("audit", source)
    here.mapwise("fix", "--sarif", "fix.sarif", "--apply", "--", "./app", 1000, 5)
    results = json.loads((here / "fix.sarif").read_text())["runs"][0]["results"]
    [[fix]] = [result["fixes"] for result in results if "fixes" in result]
    [change] = fix["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "app.c"
    for replacement in reversed(change["replacements"]):
        start, length = replacement["deletedRegion"]["byteOffset"], replacement["deletedRegion"]["byteLength"]
        text = text[:start] + replacement["insertedContent"]["text"].encode() + text[start + length:]
    assert text == source.read_bytes()


def test_a_change_that_fails_the_check_is_dropped_and_the_rest_are_kept(here):
    # No analysis can know that this program reads the lines of its own source.
    here.build("audit", """#include <stdio.h>
static int a[999], b[999];
static void first(void) {
  int start = __LINE__;
  for (int step = 0; step < 9; step++)
#pragma omp target
    a[step]++;
  printf("%d %d\\n", a[0], __LINE__ - start);
}
int main(void) {
  first();
  for (int step = 0; step < 9; step++)
#pragma omp target
    b[step]++;
  printf("%d\\n", b[0]);
}
""")
    done = here.mapwise("fix", "--", "./app")
    assert re.search(r"^a +is left alone: a change was tried, but line 1 of the output then changes",
                     done.stderr, re.M)
    assert "+#pragma omp target data map(tofrom: b)" in done.stdout and ": a" not in done.stdout
