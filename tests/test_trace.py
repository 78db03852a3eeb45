import json
import os
import signal
import subprocess

import pytest
from conftest import BUILD, CASES, CLANG, MAPWISE, PROGRAMS, ROOT, findings_of, moved, site_of

HALF_USED = CASES / "half_used_sum.c"


def program(body, before=""):
    """`send()` uploads 400 new bytes."""
    return """
        #include <omp.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        %s
        static void send(void) {
          static int data[100], calls;
          for (int i = 0; i < 100; i++) data[i] = i + 100 * ++calls;
          #pragma omp target map(to: data)
          (void)data[0];
        }
        int main(int argc, char **argv) { %s
        }""" % (before, body)


def test_sites_name_the_clause_as_written(here):
    profile = here.profile("trace", here.build("trace", HALF_USED))
    assert site_of(profile, "A[0:100]").items() >= {
        "file": str(HALF_USED), "line": 9, "variable": "A", "map_type": "to", "device": 0,
        "h2d_bytes": 400, "d2h_bytes": 0}.items()
    assert site_of(profile, "A[0:100]")["seconds"] > 0
    assert profile["run"].stdout == "147\n" and "to: A[0:100]" in profile["run"].stderr


def test_every_kind_of_copy_is_told_apart(here):
    profile = here.profile("trace", here.build("trace", PROGRAMS / "clean_struct_arrays.c"))
    found = {(site["origin"], site["expression"]): moved(site) for site in profile["sites"]
             if site["line"]}
    assert found[("mapper", "l.items[0:l.length]")] == (10240, 10240)
    assert found[("runtime", "pointer attachment")] == (320, 0)
    assert found[("api", "omp_target_memcpy_async")] == (512, 0)
    assert site_of(profile, "l.items[0:l.length]")["present"] == 0


def test_a_global_pointer_is_told_from_a_firstprivate_of_its_size(here):
    profile = here.profile("trace", here.build("trace", program("""
        global = calloc(100, sizeof *global);
        int pair[2] = {1, 2};
        #pragma omp target map(from: global[0:100]) firstprivate(pair)
        global[0] = pair[1];""", before="int *global;\n#pragma omp declare target(global)\n")))
    assert {site["expression"]: site["h2d_bytes"] for site in profile["sites"] if site["h2d_bytes"]} == {
        "pointer attachment": 8, "firstprivate variables": 8}


def test_a_map_that_found_its_data_present_is_listed(here):
    profile = here.profile("trace", here.build("trace", CASES / "map_to_already_present.c"))
    assert [(site["line"], site["present"], site["h2d_bytes"]) for site in profile["sites"]
            if site["map_type"] == "to"] == [(20, 0, 8192), (9, 2, 0)]


def test_no_wasted_byte_is_counted_twice(here):
    profile = here.profile("trace", here.build("trace", program("""
        static int twice[1000] = {1};
        #pragma omp target enter data map(to: twice)
        #pragma omp target update to(twice)
        #pragma omp target exit data map(release: twice)""")))
    assert findings_of(profile) == ["duplicate-transfer twice"]
    assert profile["summary"]["wasted_bytes"] == 4000


def test_resetting_what_a_kernel_changed_is_no_duplicate(here):
    assert findings_of(here.profile("trace", here.build("trace", program("""
        static int counts[1000];
        #pragma omp target data map(alloc: counts)
        for (int step = 0; step < 4; step++) {
          #pragma omp target update to(counts)
          #pragma omp target
          for (int i = 0; i < 1000; i++) counts[i]++;
        }""")))) == []


def test_without_debug_information_everything_is_still_counted(here):
    profile = here.profile("trace", here.build("trace", HALF_USED, debug=False))
    assert moved(profile["totals"]) == (800, 400)
    assert "build with -g" in profile["run"].stderr


def test_streams_arguments_and_status_are_untouched(here):
    app = here.build("trace", program("""send(); char line[20];
        printf("%s|%s", argv[1], fgets(line, 20, stdin)); fputs("own\\n", stderr); return 7;"""))
    profile = here.profile("trace", app, "--help", input="typed", status=7)
    assert profile["run"].stdout == "--help|typed" and profile["run"].stderr.startswith("own\n")
    assert (profile["exit_status"], profile["complete"]) == (7, True)


@pytest.mark.parametrize("death, number", [
    ("abort();", signal.SIGABRT), ("*(volatile int *)0 = 1;", signal.SIGSEGV),
    ("raise(SIGKILL);", signal.SIGKILL)])
def test_a_dying_program_leaves_what_happened(here, death, number):
    profile = here.profile("trace", here.build("trace", program(f"send(); send(); {death}")),
                           status=128 + number)
    assert (moved(profile["totals"]), profile["complete"]) == ((800, 0), False)


@pytest.mark.parametrize("send, number", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_signals_reach_the_program(here, send, number):
    app = here.build("trace", program('send(); puts("ready"); fflush(stdout); pause();'))
    with subprocess.Popen([MAPWISE, "trace", "-o", here / "p.json", "--", app],
                          stdout=subprocess.PIPE, start_new_session=True,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as tracer:
        tracer.stdout.readline()
        send(tracer.pid, number)
    profile = json.loads((here / "p.json").read_text())
    assert (tracer.returncode, profile["complete"]) == (128 + number, False)
    assert moved(profile["totals"]) == (400, 0)


def test_scripts_and_forked_children(here):
    here.build("trace", program("""send();
        if (!fork()) { send(); send(); _exit(0); }
        wait(NULL); send(); return system("true");"""))
    profile = here.profile("trace", "sh", "-c", "./app && cd / && $OLDPWD/app")
    assert (moved(profile["totals"]), profile["complete"]) == ((2 * 4 * 400, 0), True)


def test_a_plug_in_that_is_loaded_at_run_time(here):
    here.build("trace", HALF_USED, "-shared", "-fPIC", "-Dmain=work", output="plugin.so")
    here.write("host.c", """#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work"))(); }""")
    here.run(CLANG, "host.c", "-o", "host")
    assert moved(here.profile("trace", "./host")["totals"]) == (800, 400)


MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n", "2"]


def test_mpi_in_both_orders(here):
    flags = here.run("mpicc", "--showme").stdout.split()[1:]
    here.build("trace", program("""int rank; MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        for (int i = 0; i <= 2 * rank; i++) send();
        MPI_Finalize();""", "#include <mpi.h>"), *flags)
    together = here.profile("trace", *MPIRUN, "./app")
    assert [(each["rank"], each["h2d_bytes"]) for each in together["processes"]] == [(0, 400), (1, 1200)]
    for pattern in ("p.%r.json", "p.json"):
        here.run(*MPIRUN, MAPWISE, "trace", "-o", pattern, "--", "./app")
        report = here.mapwise("report", "p.0.json", "p.1.json").stdout
        assert "1,600 bytes moved" in report and "rank 1 moves 1.50x the mean" in report
        (here / "p.0.json").unlink()


def test_ranks_that_the_tracer_did_not_follow_make_it_incomplete(here):
    app = here.build("trace", HALF_USED)
    profile = here.profile("trace", "env", "OMPI_COMM_WORLD_RANK=0", "OMPI_COMM_WORLD_SIZE=3", app)
    assert not profile["complete"] and "2 ranks ran where" in profile["run"].stderr


OTHER_TOOL = """#include <omp-tools.h>
    static int start(ompt_function_lookup_t lookup, int device, ompt_data_t *data) { return 1; }
    static void stop(ompt_data_t *data) {}
    ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
      static ompt_start_tool_result_t tool = {start, stop}; return &tool; }"""


@pytest.mark.parametrize("compiler, env, cause", [
    (["gcc", "-fopenmp"], {}, "GCC's OpenMP runtime"),
    ([CLANG, "-fopenmp", "-g"], {}, "no device code"),
    (None, {"OMP_TOOL": "disabled"}, "OMP_TOOL turns off"),
    (None, {"OMP_TARGET_OFFLOAD": "disabled"}, "fall back to the host"),
    ("with a tool", {}, "another OpenMP tool")])
def test_never_a_false_all_clear(here, compiler, env, cause):
    if isinstance(compiler, list):
        here.run(*compiler, HALF_USED, "-o", "app")
    else:
        here.build("trace", program("send();", OTHER_TOOL if compiler else ""))
    assert cause in here.refusal("trace", "-o", "p.json", "--", "./app", env=env)
    assert not (here / "p.json").exists()


def test_a_program_that_never_offloads_is_told_so(here):
    assert "never offloaded" in here.mapwise("trace", "true").stderr


def test_what_cannot_work_is_refused_before_the_run(here):
    assert "cannot run ./missing" in here.refusal("trace", "--", "./missing")
    assert "not executable" in here.refusal("trace", "--", here.write("source.c", "").name)
    assert "holds the profile as JSON" in here.mapwise("trace", "-o", "p.html", "--", "true").stderr
    assert "name the program" in here.refusal("trace")
    assert "cannot write" in here.refusal("trace", "-o", "no/p.json", "--", "touch", "ran")
    assert "only an audit" in here.refusal("trace", "--fail-on=stale-data", "--", "touch", "ran")
    assert not (here / "ran").exists()


def test_timeline_has_every_event(here):
    app = here.build("trace", program("for (int i = 0; i < 20000; i++) send();"))
    here.mapwise("trace", "--timeline", "t.json", "--", app)
    events = [event for event in json.loads((here / "t.json").read_text())["traceEvents"]
              if event["ph"] == "X"]
    assert [event["name"] for event in events] == ["to device: data", "kernel: send"] * 20000
    assert all(a["ts"] + a["dur"] <= b["ts"] + 0.01 for a, b in zip(events, events[1:]))


@pytest.mark.parametrize("static", [False, True])
def test_the_librarys_meter_and_a_trace_agree(here, static):
    flags = here.run("pkg-config", "--cflags", "--libs", "mapwise",
                     env={"PKG_CONFIG_PATH": str(BUILD / "lib/pkgconfig")}).stdout.split()
    flags = ["-l:libmapwise.a" if static and flag == "-lmapwise" else flag for flag in flags]
    app = here.build("trace", program("""
        static char bytes[5000000]; mapwise_meter meter; mapwise_counts counts;
        mapwise_status status = mapwise_meter_start(&meter);
        if (status) return puts(mapwise_status_message(status)), 3;
        send();
        mapwise_stream(&(mapwise_array){bytes, 1, MAPWISE_TO}, 1, sizeof bytes, skip, 0, 0, 0);
        mapwise_meter_read(&meter, &counts);
        printf("%lu", counts.h2d_bytes);""", """#include <mapwise/mapwise.h>
        static int skip(const mapwise_chunk *chunk, void *context) { return 0; }"""), *flags)
    profile = here.profile("trace", app)
    assert here.run(app).stdout == profile["run"].stdout == "5000400"
    assert (profile["totals"]["h2d_bytes"], profile["findings"]) == (5000400, [])
    assert "OMP_TOOL" in here.run(app, env={"OMP_TOOL": "disabled"}, status=3).stdout


def test_the_static_library_needs_no_further_flags(here):
    app = here.build("trace", ROOT / "docs/examples/stream.c", f"-I{BUILD / 'include'}",
                     BUILD / "lib/libmapwise.a")
    assert here.run(app).stdout == "8000000 bytes up, 4000000 down\n"
