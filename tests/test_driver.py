import csv
import io
import json
import os
import pty
import re
import resource
import select
import signal
import subprocess

import pytest
from conftest import MAPWISE, ROOT, moved

WORKLOADS = ["vecadd", "saxpy", "dot", "copy", "reverse", "tile", "stencil"]
VARIANTS = ["full", "minimal", "persistent", "explicit", "zero-copy", "unified", "pipelined"]
PWR015 = ["--workload=vecadd", "--size=100", "--used=50", "--steps=1", "--device=0"]
SMALL = ["--size=4096", "--steps=2", "--repeat=1", "--device=0"]


def test_the_example_of_pwr015(here):
    full, minimal = here.results("compare", *PWR015, "--variant=full,minimal")
    assert (moved(full), full["clobbered_elements"]) == ((800, 400), 50)
    assert (moved(minimal), minimal["clobbered_elements"]) == ((400, 200), 0)
    assert [full[key] for key in ("h2d_transfers", "d2h_transfers", "allocations", "kernels")] \
        == [2, 1, 3, 1]


def test_run_is_the_default_command_and_has_the_documented_defaults(here):
    (row,) = here.results("--device=0")
    assert [row[key] for key in ("workload", "variant", "size", "used", "offset", "steps")] \
        == ["vecadd", "minimal", 1 << 20, 1 << 19, 0, 10]


@pytest.mark.parametrize("memory", ["pageable", "pinned"])
def test_every_workload_is_right_under_every_variant(here, memory):
    rows = here.results("compare", *SMALL, "--used=1001", "--offset=77", f"--host-memory={memory}")
    assert [(row["workload"], row["variant"], row["status"]) for row in rows] \
        == [(workload, variant, "ok") for workload in WORKLOADS for variant in VARIANTS]
    for row in rows:
        assert row["implicit_traffic"] == (row["variant"] in ("zero-copy", "unified"))
        assert row["variant"] == "full" or row["clobbered_elements"] == 0


def test_a_reduction_after_a_stream_that_used_only_some_threads(here):
    """LLVM's runtime aborts if a team grows by a thread that has served in a nested `teams`."""
    threads = len(os.sched_getaffinity(0)) + 2
    rows = here.results("compare", "--workload=vecadd,dot", "--variant=pipelined,minimal", "--steps=1",
                        "--repeat=1", "--device=0", env={"OMP_NUM_THREADS": str(threads)})
    assert [row["status"] for row in rows] == ["ok"] * 4


def logged_bytes(log):
    return [sum(map(int, re.findall(f"Copying data from {way}.*?Size=(\\d+)", log)))
            for way in ("host to device", "device to host")]


@pytest.mark.parametrize("variant", ["full", "minimal", "persistent", "explicit"])
def test_volumes_agree_with_the_runtimes_own_log(here, variant):
    def logged(*options):
        done = here.mapwise("compare", *SMALL, "--warmup=0", "--offset=9", "--format=json",
                            f"--variant={variant}", *options, env={"LIBOMPTARGET_INFO": "32"})
        return logged_bytes(done.stderr), json.loads(done.stdout)["results"]

    start_up, _ = logged("--steps=0")
    total, rows = logged()
    assert [a - b for a, b in zip(total, start_up)] == list(map(sum, zip(*map(moved, rows))))


@pytest.mark.parametrize("workload, steps, in_place", [("vecadd", 1, True), ("dot", 1, True),
                                                       ("vecadd", 2, False)])
def test_bytes_used_in_place_are_told_from_the_runtimes_copies(here, workload, steps, in_place):
    def run(steps):
        done = here.mapwise("run", f"--workload={workload}", "--variant=pipelined", "--size=2Mi",
                            f"--steps={steps}", "--repeat=1", "--warmup=0", "--device=0", "-o", "saved.json",
                            env={"LIBOMPTARGET_INFO": "32"})
        return logged_bytes(done.stderr) + [done.stderr.count("Copying data from")]

    start_up = run(0)
    up, down, copies = (total - before for total, before in zip(run(steps), start_up))
    (row,) = json.loads((here / "saved.json").read_text())["results"]
    assert moved(row) == (up + row.get("in_place_h2d_bytes", 0), down + row.get("in_place_d2h_bytes", 0))
    assert row.get("in_place_h2d_bytes") == (8 << 20 if in_place else None)
    table = here.mapwise("report", "saved.json").stdout
    assert re.search(rf"pipelined +\S+ \S*B +\S+ \S*B +{copies} ", table)
    assert ("used in place" in table) == in_place


def test_boosted_rows_are_kept_apart(here):
    results = json.loads((ROOT / "tests/samples/results-v1.json").read_text())
    for row in results["results"]:
        row["boost"] = True
    here.write("boosted.json", json.dumps(results))
    table = here.mapwise("report", ROOT / "tests/samples/results-v1.json", "boosted.json").stdout
    headings = re.findall(r"^vecadd: time.*", table, re.M)
    assert headings[1:] == [headings[0] + ", with boost"] and "mapwise boost" in table
    assert "boost" not in here.results("run", *PWR015)[0]


def interrupt(here, number, progress, *arguments):
    """Sends a signal once the progress line shows `progress`. Returns the exit status."""
    reader, terminal = pty.openpty()
    process = subprocess.Popen([MAPWISE, *arguments, "--device=0"], cwd=here.path, stderr=terminal,
                               preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    try:
        shown = b""
        while progress.encode() not in shown:
            assert select.select([reader], [], [], 120)[0], shown
            shown += os.read(reader, 1 << 16)
        process.send_signal(number)
        process.send_signal(number)
        return process.wait(120)
    finally:
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_sweep_keeps_its_rows_and_passes_no_gate(here, number):
    """The third row would take hours."""
    assert interrupt(here, number, "[2/4] vecadd, host loop", "sweep", "--over=steps", "--values=1,1e9",
                     "--workload=vecadd", "--variant=full,minimal", "-o", "saved.json") == -number
    saved = json.loads((here / "saved.json").read_text())
    assert saved["interrupted"] and [row["variant"] for row in saved["results"]] == ["full", "minimal"]
    assert "interrupted" in here.mapwise("report", "saved.json").stdout
    rows = csv.DictReader(io.StringIO(here.mapwise("report", "saved.json", "--format=csv").stdout))
    assert [row["interrupted"] for row in rows] == ["true", "true"]
    gate = here.mapwise("report", "saved.json", "--max-bytes=1Ti", status=None)
    assert gate.returncode != 0 and "interrupted" in gate.stderr


def test_an_interrupted_comparison_keeps_its_rows(here):
    assert interrupt(here, signal.SIGINT, "[3/49]", "compare", "--repeat=20", "-o", "saved.json") \
        == -signal.SIGINT
    saved = json.loads((here / "saved.json").read_text())
    assert saved["interrupted"] and 2 <= len(saved["results"]) < 49


def test_an_interruption_before_the_first_row_keeps_the_old_file(here):
    here.write("saved.json", "old")
    assert interrupt(here, signal.SIGINT, "host loop", "compare", "--steps=1e9", "-o", "saved.json") \
        == -signal.SIGINT
    assert (here / "saved.json").read_text() == "old"


def test_counts_do_not_depend_on_the_repeats(here):
    def counts(*options):
        return [{key: value for key, value in row.items() if "seconds" not in key}
                for row in here.results("compare", *PWR015, *options)]

    assert counts("--repeat=1", "--warmup=0") == counts("--repeat=4", "--warmup=2")


def test_a_rectangular_copy_beats_whole_rows(here):
    rows = here.results("compare", *SMALL, "--workload=tile", "--used=25%", "--steps=1",
                        "--variant=full,minimal,explicit,pipelined")
    assert [row["h2d_bytes"] for row in rows] == [4 * 64 * 64, 4 * 32 * 64, 4 * 32 * 32, 4 * 32 * 32]


@pytest.mark.parametrize("text, number", [("1000", 1000), ("1e3", 1000), ("4k", 4000),
                                          ("1.5Ki", 1536), ("0", 0), ("1", 1)])
def test_ways_to_write_a_size(here, text, number):
    assert here.results("run", "--size", text, "--repeat=1")[0]["size"] == number


def test_arrays_over_4_gib(here):
    free = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if free < 8 << 30:
        pytest.skip("needs 8 GiB of memory")
    (row,) = here.results("run", "--workload=tile", "--variant=pipelined", "--size=1100Mi",
                          "--used=1Mi", "--offset=1099Mi", "--steps=1", "--repeat=1", "--warmup=0")
    assert (row["status"], moved(row)) == ("ok", (4 << 20, 4 << 20))


def test_the_table(here):
    table = here.mapwise("compare", *PWR015).stdout
    assert "not GPU times" in table and "\033" not in table
    assert re.search(r"full +800 B +400 B +3 .*█.*±\d+% +1\.00x +50 clobbered", table)
    assert re.search(r"minimal +400 B +200 B +3 +50%", table)
    assert re.search(r"zero-copy +implicit +implicit", table)
    assert re.search(r"host loop .* no offload", table)


def test_csv_and_markdown(here):
    rows = list(csv.DictReader(io.StringIO(here.mapwise("compare", *PWR015, "--format=csv").stdout)))
    assert [row["variant"] for row in rows] == VARIANTS
    assert (rows[0]["h2d_bytes"], rows[0]["device_kind"]) == ("800", "host")
    assert "| full | 800 B | 400 B |" in here.mapwise("compare", *PWR015, "--format=markdown").stdout


def test_sweep(here):
    options = ["sweep", "--over=steps", "--values=1,4", "--workload=saxpy", "--size=1000",
               "--variant=minimal,persistent", "--device=0"]
    assert [(row["steps"], row["h2d_bytes"]) for row in here.results(*options)] \
        == [(1, 4000), (1, 4000), (4, 16000), (4, 4000)]
    assert "The winner" in here.mapwise(*options).stdout


def test_list_doctor_help_and_version(here):
    listing = here.mapwise("list").stdout
    assert all(name in listing for name in WORKLOADS + VARIANTS + ["host offload device"])
    assert "OMPT works" in here.mapwise("doctor").stdout
    assert re.fullmatch(r"mapwise \d+\.\d+\.\d+\n", here.mapwise("--version").stdout)
    for command in re.findall(r"^  (\S+) ", here.mapwise("--help").stdout, re.M):
        assert "Usage:" in here.mapwise(command, "--help").stdout
        assert here.mapwise("help", command).stdout == here.mapwise(command, "--help").stdout


@pytest.mark.parametrize("no_color", ["", "1"])
def test_progress_and_colour_on_a_terminal(here, no_color):
    reader, terminal = pty.openpty()
    here.mapwise("run", *PWR015, stdout=terminal, stderr=terminal,
                 env={"NO_COLOR": no_color, "TERM": "xterm"})
    shown = os.read(reader, 1 << 16).decode()
    assert "[1/1] vecadd, minimal" in shown
    assert bool(re.search(r"\033\[[\d;]+m", shown)) == (not no_color)


@pytest.mark.parametrize("arguments, cause", [
    ("--variant minmal", "did you mean 'minimal'"), ("--workload vecad", "did you mean 'vecadd'"),
    ("comapre", "did you mean 'compare'"), ("run --sise 4", "did you mean '--size'"),
    ("--format spreadsheet", "choose from"), ("--size -1", "not a count"), ("--size 0x10", "not a count"),
    ("--size nan", "not a count"), ("--size 1.5", "not a whole number"), ("--size", "--size"),
    ("--size 1e30", "too large"), ("--size 18446744073709551617", "too large"),
    ("--size 1Ti", "of host memory"), ("--used 101%", "more than 100%"),
    ("--size 10 --used 11", "more than --size"), ("--size 10 --used 6 --offset 5", "reach past"),
    ("--repeat 0", "at least 1"), ("--device 40", "no device 40"), ("run extra", "unexpected"),
    ("sweep", "--over"), ("sweep --over used --values 1,x", "'x' is not a count"),
    ("-o missing/file", "cannot write missing/file"), ("-o .", "folder"),
    ("--size 9 -o /dev/full", "No space left")])
def test_bad_input_is_named(here, arguments, cause):
    assert cause in here.refusal(*arguments.split())


@pytest.mark.parametrize("name, value", [("OMP_TARGET_OFFLOAD", "disabled"), ("OMP_TOOL", "disabled"),
                                         ("OMP_TOOL_LIBRARIES", "other.so")])
def test_no_measurement_without_offload_and_ompt(here, name, value):
    done = here.mapwise("compare", env={name: value}, status=2)
    assert name in done.stderr and "unset" in done.stderr and not done.stdout
    assert name in here.mapwise("doctor", env={name: value}, status=2).stdout


def test_a_failed_write_keeps_the_old_file(here):
    here.write("results.json", "old")
    here.mapwise("compare", *SMALL, "-o", "saved.json")
    assert "cannot write results.json" in here.refusal(
        "report", "saved.json", "-o", "results.json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert (here / "results.json").read_text() == "old"
    assert sorted(os.listdir(here.path)) == ["results.json", "saved.json"]


def test_output_through_a_link_keeps_the_link(here):
    here.write("real.csv", "old")
    (here / "link.csv").symlink_to("real.csv")
    here.run(MAPWISE, *PWR015, "-o", "link.csv")
    assert (here / "link.csv").is_symlink() and (here / "real.csv").read_text().startswith("workload,")
