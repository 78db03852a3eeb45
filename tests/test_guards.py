"""Right programs, and ways to start them, that a tracer could easily break or lose."""
import os
import sys

import pytest
from conftest import CASES, CLANG, GUARDS, ROOT, findings_of, moved

HALF_USED = CASES / "half_used_sum.c"
both_modes = pytest.mark.parametrize("mode", ["trace", "audit"])


def test_directives_that_the_optimiser_merged_into_one_call(here):
    profile = here.profile("trace", here.build("trace", GUARDS / "merged_updates.c", debug=False))
    assert (profile["run"].stdout, moved(profile["totals"])) == ("10\n", (9600, (8 + 2 * 12) * 800))


STARTER = """#define _GNU_SOURCE
    #include <fcntl.h>
    #include <spawn.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(void) {
      char *arguments[] = {"./app", 0}, *none[] = {0}, *other[] = {"LD_PRELOAD=libm.so.6", 0};
      pid_t child;
      %s;
      wait(0);
    }"""


def starter(here, call):
    here.run(CLANG, here.write("starter.c", STARTER % call), "-o", "starter")
    return "./starter"


@pytest.mark.parametrize("call", [
    'execlp("env", "env", "-i", "./app", (char *)0)', 'execve("./app", arguments, other)',
    'execle("./app", "./app", (char *)0, none)', 'clearenv(); execv("./app", arguments)',
    'fexecve(open("app", O_RDONLY), arguments, none)', 'unsetenv("LD_PRELOAD"); execvp("./app", arguments)',
    'posix_spawn(&child, "./app", 0, 0, arguments, none)'])
def test_the_tracer_follows_into_a_cleared_environment(here, call):
    here.build("trace", HALF_USED)
    assert moved(here.profile("trace", starter(here, call))["totals"]) == (800, 400)


def test_an_audit_follows_into_a_cleared_environment(here):
    here.build("audit", HALF_USED)
    assert "404 needed" in here.mapwise("audit", "--", "env", "-i", "./app", status=1).stderr


def untraced(here, *command):
    """Whether the tracer left the command word of a program that it could not follow."""
    script = '"$@"; ls "$MAPWISE_SESSION"'
    return "untraced" in here.mapwise("trace", "--", "sh", "-c", script, "sh", *command).stdout


def test_programs_that_the_tracer_cannot_follow_are_counted(here):
    app = here.build("trace", HALF_USED)
    assert not untraced(here, starter(here, 'system("./app")'))
    assert untraced(here, starter(here, 'clearenv(); system("./app")'))
    if os.geteuid() == 0:
        os.chown(app, 0, 1)
        app.chmod(0o2755)
        assert untraced(here, app)


def test_openacc_from_gcc_is_refused(here):
    here.run("gcc", "-fopenacc", "-foffload=disable", "-o", "app", here.write("app.c", """#include <stdio.h>
        int main(void) {
          int a[100];
          #pragma acc parallel loop copyout(a) num_gangs(1) num_workers(1) vector_length(1)
          for (int i = 0; i < 100; i++) a[i] = i;
          printf("%d", a[99]);
        }"""))
    done = here.mapwise("trace", "--", "./app", status=2)
    assert done.stdout == "99" and "GCC" in done.stderr


def test_a_device_that_maps_without_copying(here):
    """The runtime learns behind the tracer's back to use host memory in place, as on an APU."""
    app = here.build("trace", """#include <dlfcn.h>
        #pragma omp requires unified_shared_memory
        void __real___tgt_register_lib(void *library);
        void __wrap___tgt_register_lib(void *library) {
          static void *empty[4];
          ((void (*)(void *))dlsym(dlopen("libomptarget.so", RTLD_LAZY), "__tgt_register_lib"))(library);
          __real___tgt_register_lib(empty);
        }
        int main(void) {
          int data[100] = {0};
          #pragma omp target map(tofrom: data)
          data[5]++;
        }""", "-Wl,--wrap=__tgt_register_lib")
    assert here.profile("trace", app)["shared_memory"]
    assert not here.profile("trace", here.build("trace", CASES / "declare_target_global_stale.c")).get(
        "shared_memory")


@pytest.mark.parametrize("variables", [["PALS_RANKID=3"], ["FLUX_TASK_RANK=3", "FLUX_JOB_SIZE=4"],
                                       ["ALPS_APP_PE=3"], ["PALS_RANKID=3", "SLURM_PROCID=0"]])
def test_ranks_of_other_launchers(here, variables):
    profile = here.profile("trace", "env", *variables, here.build("trace", HALF_USED))
    assert profile["processes"][0]["rank"] == 3


@both_modes
@pytest.mark.parametrize("opener", ["plain program", "ctypes"])
def test_a_plug_in_that_a_plain_program_opens(here, mode, opener):
    here.build(mode, GUARDS / "plugin.c", "-shared", "-fPIC", output="plugin.so")
    here.run(CLANG, "-o", "host", here.write("host.c", """#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "k"))() != 1; }"""))
    command = ["./host"] if opener == "plain program" else [
        sys.executable, "-c", "import ctypes; assert ctypes.CDLL('./plugin.so').k() == 1"]
    here.run("timeout", "100", *command)
    profile = here.profile(mode, "timeout", "100", *command)
    assert moved(profile["totals"]) == (4, 4) and not profile.get("unseen")
    assert mode == "trace" or profile["summary"]["needed_bytes"] == 4


def test_a_program_with_its_own_allocator(here):
    profile = here.profile("audit", here.build("audit", GUARDS / "own_malloc.c", "-fno-builtin"))
    assert (profile["run"].stdout, profile["summary"]["needed_bytes"]) == ("1000\n", 4000 + 8 + 8)
    assert "oversized-range a" in findings_of(profile) and not profile.get("unseen")


@pytest.mark.parametrize("allocator", ["libjemalloc.so.2", "libc_malloc_debug.so.0"])
@pytest.mark.parametrize("source, findings", [
    (ROOT / "tests/programs/clean_containers.cpp", []),
    (ROOT / "tests/faults/realloc_hides_stale.c", ["stale-data a"])])
def test_another_allocator_that_is_preloaded(here, allocator, source, findings):
    profile = here.profile("audit", here.build("audit", source), env={"LD_PRELOAD": allocator},
                           status=len(findings))
    assert findings_of(profile) == findings and "cannot be preloaded" not in profile["run"].stderr


def test_threads_that_share_elements_lose_no_update(here):
    source = (GUARDS / "atomic_flags.c").read_text().rstrip().removesuffix("}")
    profile = here.profile("audit", here.build("audit", source + """
        for (int i = 0; i < N; i++) seen += flag[i];
        printf("%ld", seen); }"""))
    (flags,) = [array for array in profile["arrays"] if array["name"] == "flag"]
    assert flags["d2h_needed"] == 2000000 * 8
