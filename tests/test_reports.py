"""Saved files, their views, merging, diff and the gates."""
import csv
import html.parser
import io
import json
import os
import re

import pytest
from conftest import ROOT

pytestmark = pytest.mark.sanitized
PROFILE = ROOT / "tests/samples/profile-v1.json"
RESULTS = ROOT / "tests/samples/results-v1.json"
HOSTILE = '=1+1",<script>alert(1)</script>|[x](y)`\033[31m\n'


def load(path):
    return json.loads(path.read_text())


def save(here, name, document):
    return here.write(name, json.dumps(document))


def shown(here, *arguments):
    return here.mapwise("report", *arguments).stdout


@pytest.mark.parametrize("sample", [PROFILE, RESULTS])
def test_version_1_opens_whole(here, sample):
    document = load(sample) | {"a field of the user's": [1, "é"]}
    assert json.loads(shown(here, save(here, "f.json", document), "--format=json")) == document


def test_the_samples_read_as_they_should(here):
    assert "for this run, map(to: A[0:50]) is enough" in shown(here, PROFILE)
    assert re.search(r" 8 +9,600 B +600 B +implicit", shown(here, RESULTS))


def reordered(value):
    if isinstance(value, dict):
        return {key: reordered(value[key]) for key in sorted(value, reverse=True)}
    if isinstance(value, list):
        return [reordered(item) for item in value]
    return float(value) if type(value) is int else value


@pytest.mark.parametrize("sample", [PROFILE, RESULTS])
@pytest.mark.parametrize("form", ["table", "csv", "markdown", "html"])
def test_a_resaved_file_reads_the_same(here, sample, form):
    text = json.dumps(reordered(load(sample)), indent="\t").replace("\n", "\r\n")
    (here / "f.json").write_bytes(text.encode("utf-8-sig"))
    assert shown(here, "f.json", "--format", form) == shown(here, sample, "--format", form)


@pytest.mark.parametrize("damage, cause", [
    (lambda text: text[:len(text) // 2], "cut off"), (lambda text: b"", "empty"),
    (lambda text: b'{"name": "app"}', "no mapwise profile"), (lambda text: b"[1]", "no mapwise"),
    (lambda text: b"a,b\n1,2\n", "not JSON"), (lambda text: text.decode().encode("utf-16"), "UTF-16"),
    (lambda text: text.replace(b'"version": 1', b'"version": 2'), "newer mapwise"),
    (lambda text: text.replace(b'"h2d_bytes": 800', b'"h2d_bytes": -1', 1), "totals.h2d_bytes"),
    (lambda text: text.replace(b'"sites"', b'"sights"'), '"sites" is missing'),
    (lambda text: text.replace(b'"mode"', b'"exit_status": 0, "mode"'), "duplicate"),
    (lambda text: b"[" * 100000, "not valid JSON")])
def test_a_damaged_file_is_named(here, damage, cause):
    (here / "f.json").write_bytes(damage(PROFILE.read_bytes()))
    assert cause in here.refusal("report", "f.json")
    assert "f.json" in here.refusal("diff", PROFILE, "f.json")


def test_what_cannot_be_reported_is_refused(here):
    with open(here / "huge.json", "wb") as huge:
        huge.truncate(1 << 32)
    assert "256 MiB" in here.refusal("report", "huge.json")
    assert "cannot be merged" in here.refusal("report", PROFILE, RESULTS)
    assert "profile's findings only" in here.refusal("report", RESULTS, "--format=sarif")
    copy = save(here, "p.json", load(PROFILE))
    assert "would be lost" in here.refusal("report", copy, "--format=csv", "-o", copy)


def hostile_profile(here):
    profile = load(PROFILE) | {"command": [HOSTILE]}
    for item in profile["sites"] + profile["findings"]:
        item.update({key: HOSTILE for key in ("file", "variable", "expression", "source", "message",
                                              "cure", "suggestion")})
    return save(here, "hostile.json", profile)


def test_users_text_stays_text(here):
    path = hostile_profile(here)
    assert "\033" not in shown(here, path)
    rows = list(csv.DictReader(io.StringIO(shown(here, path, "--format=csv"))))
    assert {row["file"] for row in rows} \
        == {"'" + HOSTILE.replace("\033", "\\x1b").replace("\n", "\\x0a")}
    markdown = shown(here, path, "--format=markdown")
    assert "<script" not in markdown and "[x](y)" not in markdown and ">|" not in markdown


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def in_chromium(here, document):
    here.mapwise("report", document, "-o", "report.html")
    return Page(here.run(
        "chromium", "--headless", "--disable-gpu", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--no-first-run", "--disable-quic",
        *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={here / 'browser'}",
        "--dump-dom", (here / "report.html").as_uri()).stdout)


def test_html_in_a_real_browser(here):
    page = in_chromium(here, hostile_profile(here))
    assert "script" not in page.tags and "<script>alert(1)</script>" in page.text
    assert page.tags.count("section") == 4 and page.tags.count("rect") == 9
    page = in_chromium(here, RESULTS)
    assert page.tags.count("polyline") == 4 + 3 and "map(to: a[0:size])" in page.text


def test_a_thousand_ranks_merge(here):
    profile = load(PROFILE)
    for rank in range(1000):
        profile["processes"][0] |= {"rank": rank, "h2d_bytes": 800 + 3600 * (rank == 17)}
        save(here, f"{rank}.json", profile)
    report = shown(here, *(f"{rank}.json" for rank in range(1000)))
    assert "1,200,000 bytes moved, 600,000 needed; 1 error; 3 findings" in report
    assert "Imbalance: rank 17 moves 3.99x the mean" in report


def test_a_merge_names_the_first_bad_file(here):
    files = [PROFILE] * 100
    files[40], files[90] = here.write("first.json", "{"), here.write("second.json", "")
    assert "first.json: it is cut off" in here.refusal("report", *files)
    files[25] = RESULTS
    assert f"{RESULTS} cannot be merged" in here.refusal("report", *files)


def test_a_merge_keeps_the_reason_for_being_incomplete(here):
    path = save(here, "partial.json", load(PROFILE) | {"complete": False, "missing_ranks": 3})
    assert "3 ranks ran where the tracer did not follow" in shown(here, PROFILE, path)


def test_many_results_merge_in_order(here):
    paths = [save(here, f"{number}.json", load(RESULTS) | {"device": {"number": number % 3, "kind": "host"}})
             for number in range(40)]
    rows = list(csv.DictReader(io.StringIO(shown(here, *paths, "--format=csv"))))
    assert [int(row["device_number"]) for row in rows] == [n % 3 for n in range(40) for _ in range(6)]


def test_merged_sweeps_hide_no_row(here):
    other = load(RESULTS)
    for row in other["results"]:
        row["seconds"] = {"median": 777, "min": 777, "max": 777}
    report = shown(here, RESULTS, save(here, "again.json", other))
    assert report.startswith(shown(here, RESULTS).partition("How to read")[0])
    assert report.count("777 s") == len(other["results"])


@pytest.mark.parametrize("slowest_run, is_noise", [(1.9, False), (2.1, True)])
def test_a_change_of_winner_within_the_spread_is_called_noise(here, slowest_run, is_noise):
    results = load(RESULTS)
    for row in results["results"]:
        wins = row["variant"] == ("full" if row["steps"] == 1 else "persistent")
        row["seconds"] = {"median": 1, "min": 1, "max": slowest_run} if wins \
            else {"median": 3, "min": 2, "max": 4}
    report = shown(here, save(here, "f.json", results))
    assert "changes from full to persistent" in report and ("noise" in report) == is_noise


def test_results_of_two_devices_stay_apart(here):
    other = load(RESULTS) | {"device": {"number": 4, "kind": "nvptx", "name": "Card"}}
    rows = list(csv.DictReader(io.StringIO(
        shown(here, RESULTS, save(here, "gpu.json", other), "--format=csv"))))
    assert [row["device_kind"] for row in rows] == ["host"] * 6 + ["nvptx"] * 6
    assert "Device 4: Card" in shown(here, RESULTS, "gpu.json")


@pytest.mark.parametrize("options, status", [
    ("", 0), ("--max-bytes 1200", 0), ("--max-bytes 1199", 1), ("--max-bytes 2KiB", 0),
    ("--fail-on round-trip,stale-data", 0), ("--fail-on oversized-range", 1), ("--fail-on error", 1),
    ("--fail-on error --suppress clobbered-host-data:sum:half_used_sum.c:9", 0),
    ("--fail-on error --suppress clobbered-host-data:sum:other.c", 1),
    ("--fail-on any --suppressions accepted", 0), ("--fail-on oversize", 2), ("--suppress stale", 2),
    ("--max-bytes lots", 2), ("--suppressions missing", 2)])
def test_gates(here, options, status):
    (here / "accepted").write_bytes("# Why\r\n* : sum\r\n\r\noversized-range:[AB]\r\n".encode("utf-8-sig"))
    done = here.mapwise("report", PROFILE, *options.split(), status=status)
    assert ("gate failed" in done.stderr) == (status == 1)


def test_an_incomplete_profile_passes_no_gate(here):
    path = save(here, "died.json", load(PROFILE) | {"complete": False})
    for command in (["report", path, "--max-bytes=1G"], ["report", PROFILE, path, "--max-bytes=1G"],
                    ["diff", PROFILE, path, "--max-growth=50%"]):
        assert "incomplete" in here.mapwise(*command, status=1).stderr


def test_diff_follows_clauses_over_shifted_lines(here):
    def profile(name, blank_lines, second, extra=""):
        source = "\n" * blank_lines + f"""int main(void) {{
            static int a[1000] = {{1}}, b[1000] = {{2}}, total;
            #pragma omp target map(to: a[0:100]) map(tofrom: total)
            total += a[0];
            {extra}
            #pragma omp target map(to: b[0:{second}]) map(tofrom: total)
            total += b[0];
            }}"""
        here.profile("trace", here.build("trace", source), name=name)

    profile("before", 0, 100)
    profile("after", 7, 120, "#pragma omp target enter data map(alloc: a[500:50])")
    difference = json.loads(here.mapwise("diff", "before", "after", "--format=json").stdout)
    assert [(site["change"], site["change_bytes"], site["before"]["line"], site["after"]["line"])
            for site in difference["sites"]] == [("grew", 80, 6, 13)]
    assert [finding["kind"] for finding in difference["new_findings"]] == ["never-unmapped"]
    assert "never-unmapped: a" in here.mapwise("diff", "after", "before", "--max-growth=0%").stdout
    here.mapwise("diff", "before", "after", "--max-growth=9.9%")
    here.mapwise("diff", "before", "after", "--max-growth=9.8%", status=1)


def program_of_many_arrays(count):
    names = [f"array{number}" for number in range(count)]
    return "\n".join([
        "#include <stdio.h>", *(f"static double {name}[500];" for name in [*names, "table"]),
        "int main(void) { double sum = 0;", "for (int step = 0; step < 9; step++) {",
        *(f"#pragma omp target map({name})\nfor (int i = 0; i < 500; i++) {name}[i] += i;" for name in names),
        "sum += array0[7]; }",
        "#pragma omp target map(table, sum)\nfor (int i = 0; i < 500; i++) sum += table[i];",
        'printf("%g\\n", sum); }'])


def named_steps(profile):
    names = {array["id"]: array["name"] for array in profile["arrays"]}
    return [{**step, "array": names.get(step.get("array"))} for step in profile["steps"]]


def test_an_audit_leads_with_arrays_and_folds_findings_of_one_cause(here):
    profile = here.profile("audit", here.build("audit", program_of_many_arrays(30)))
    report = profile["run"].stderr
    assert len(profile["findings"]) > 60 and len(report.splitlines()) < 30
    assert re.search(r"array0, array1, .* and 26 more .* keep on the device between kernels\n"
                     r"table .* 8,000 B +4,000 B .* copy in fewer directions\n", report)
    assert "mapwise fix -o maps.patch -- " in report
    assert shown(here, "profile.json", "--all").count(": round-trip: ") == 30
    merged = json.loads(shown(here, "profile.json", "profile.json", "--format=json"))
    assert [(array["name"], array["h2d_needed"]) for array in merged["arrays"]] \
        == [(array["name"], 2 * array["h2d_needed"]) for array in profile["arrays"]]
    assert named_steps(merged) == named_steps(profile)


def test_arrays_that_share_a_helpers_clauses_share_their_savings(here):
    app = here.build("audit", ROOT / "tests/fixes/swapped_buffers.c")
    profile = here.profile("audit", app, "5000", "20")
    assert [array["action"] for array in profile["arrays"]] == ["keep-resident"] * 3


def test_the_picture_folds_loops_and_marks_needless_copies(here):
    here.profile("audit", here.build("audit", program_of_many_arrays(2)))
    page = shown(here, "profile.json", "--format=html")
    assert re.findall(r"rotate\(-50\)\">(\w+) ", page) == ["kernel", "kernel", "host", "kernel", "host"]
    assert page.count('class="loop"') == 1 and "loop, 9 times" in page
    assert page.count('<path class="needless"') == 2  # The downloads of array1 and of the table.


def test_many_small_copies_are_flagged(here):
    profile = here.profile("trace", here.build("trace", """int main(void) {
        for (int step = 0, flag = 0; step < 600; step++)
        #pragma omp target map(tofrom: flag)
        flag++; }"""))
    (hint,) = profile["hints"]
    assert (hint["kind"], hint["variable"]) == ("small-copies", "flag") and "1,200 copies" in hint["message"]
