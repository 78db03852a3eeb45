import json

import pytest
from conftest import CASES, CLANG, MAPWISE, PROGRAMS, ROOT, findings_of


def audit(here, source, *arguments, status=None):
    return here.profile("audit", here.build("audit", source), *arguments, status=status)


def finding(profile, kind, variable):
    (found,) = [each for each in profile["findings"]
                if (each["kind"], each["variable"]) == (kind, variable)]
    return found


def test_the_example_of_pwr015(here):
    profile = audit(here, CASES / "half_used_sum.c", status=1)
    assert finding(profile, "oversized-range", "A").items() >= {
        "severity": "waste", "line": 9, "mapped": [0, 100], "used": [0, 50], "wasted_bytes": 200,
        "suggestion": "map(to: A[0:50])"}.items()
    assert "sum[50:50] is overwritten" in profile["run"].stderr
    assert "1,200 bytes moved, 404 needed" in profile["run"].stderr


@pytest.mark.parametrize("source, suggestions", [
    (CASES / "matrix_row_band.c", {"map(tofrom: image[40:8][0:128])"}),
    (CASES / "upper_bound_as_length.c", {"map(tofrom: v[6000:1000])"}),
    (CASES / "implicit_tofrom_arrays.c", {"map(to: table)", "map(from: result)"}),
    (CASES / "histogram_one_bin_short.c", {"map(tofrom: bins[0:17])"}),
    (CASES / "reduction_into_from_scalar.c", {"map(tofrom: balance)"}),
    (PROGRAMS / "template_halves.cpp", {"map(to: values[0:50])", "map(tofrom: grid->fixed[20:140])",
                                        "map(tofrom: this->cells[100:300])"}),
    (PROGRAMS / "chunks_and_strides.c", {"map(to: chunked[first + 4:CHUNK - 19])",
                                         None,  # `strided` is too sparse.
                                         "map(tofrom: nested[200:700])"})])
def test_suggestions_are_in_the_variables_own_terms(here, source, suggestions):
    assert {each.get("suggestion") for each in audit(here, source)["findings"]} == suggestions


def test_strided_use_has_its_density(here):
    profile = audit(here, PROGRAMS / "chunks_and_strides.c")
    assert finding(profile, "oversized-range", "strided")["density"] == pytest.approx(100 / 397)


def test_an_error_names_the_access_the_directive_and_the_cure(here):
    stale = finding(audit(here, CASES / "map_to_already_present.c"), "stale-data", "rates")
    assert (stale["line"], stale["directive"]["line"]) == (11, 9)
    assert "map at line 9 copied nothing" in stale["message"] and "always" in stale["cure"]
    stale = finding(audit(here, CASES / "missing_update_before_output.c"), "stale-data", "temp")
    assert stale["line"] == 10 and "target update from(temp[0:N])" in stale["cure"]


PREFIX_SUM = """#include <stdlib.h>
    int main(int argc, char **argv) {
      int data[100] = {1}, total = 0, first = atoi(argv[1]), end = atoi(argv[2]);
      #pragma omp target map(to: data[0:100]) map(tofrom: total)
      for (int i = first; i < end; i++) total += data[i];
      if (argc > 3) abort();
    }"""


def test_report_unites_the_ranges_of_several_runs(here):
    app = here.build("audit", PREFIX_SUM)
    for name, arguments in {"a": "12 20", "b": "50 70", "c": "0 100"}.items():
        here.profile("audit", app, *arguments.split(), name=name)

    def suggestions(*names):
        merged = json.loads(here.mapwise("report", "--format=json", *names).stdout)
        return [each["suggestion"] for each in merged["findings"]]

    assert suggestions("a", "b") == ["map(to: data[12:58])"]
    assert suggestions("a", "b", "c") == []


def test_no_advice_from_a_run_that_died(here):
    profile = audit(here, PREFIX_SUM, "0", "10", "die", status=134)
    assert profile["findings"] == [] and "did not end well" in profile["run"].stderr


def test_no_advice_for_a_clause_that_is_sometimes_empty(here):
    profile = audit(here, """
        static void first(int *data, int n) {
          #pragma omp target map(tofrom: data[0:n])
          for (int i = 0; i < n / 2; i++) data[i]++;
        }
        int main(void) { int data[100] = {0}; first(data, 100); first(0, 0); }""")
    assert "suggestion" not in finding(profile, "oversized-range", "data")


CALLS_HELPER = """
    #pragma omp declare target
    void helper(const int *in, int *out);
    #pragma omp end declare target
    int main(void) {
      int in[100] = {1}, out[100];
      #pragma omp target map(to: in) map(from: out)
      { out[0] = in[0]; helper(in, out); }
      return out[0] != 1;
    }"""
HELPER = """#pragma omp declare target
    void helper(const int *in, int *out) { for (int i = 0; i < 100; i++) out[i] = in[i]; }
    #pragma omp end declare target"""


@pytest.mark.parametrize("flags", [
    ["-c", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"],
    ["-c", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu", "-foffload-lto", "-g", "-O2"],
    ["-shared", "-fPIC"]], ids=["object", "bitcode", "library"])
def test_advice_is_withheld_where_code_has_no_hooks(here, flags):
    here.run(CLANG, *flags, here.write("helper.c", HELPER), "-o", "helper.bin")
    profile = here.profile("audit", here.build("audit", CALLS_HELPER, here / "helper.bin"))
    assert (profile["findings"], profile["unseen"]) == ([], ["helper"])
    assert "withheld" in profile["run"].stderr
    assert "unseen" in here.mapwise("report", "profile.json", "--fail-on=any", status=1).stderr


def test_separate_compiling_through_an_archive_and_a_response_file(here):
    here.write("flags", "-O2 -Wall -Werror\r\n'--offload-arch=gfx90a'\r\n")
    here.mapwise("cc", "@flags", "-c", here.write("helper.c", HELPER))
    here.run("ar", "rc", "libhelper.a", "helper.o")
    profile = here.profile("audit", here.build("audit", CALLS_HELPER, "-L.", "-lhelper"))
    assert (profile["findings"], profile["hints"]) == ([], [])


def test_advice_is_withheld_where_a_library_gets_the_device_address(here):
    here.run(CLANG, "-shared", "-fPIC", "-o", "libfill.so", here.write(
        "fill.c", "void fill(int *data, int n) { for (int i = 0; i < n; i++) data[i] = 7; }"))
    profile = here.profile("audit", here.build("audit", """void fill(int *data, int n);
        int main(void) {
          int array[100] = {1}, *data = array;
          #pragma omp target data map(from: data[10:90]) use_device_ptr(data)
          fill(data + 10, 90);
          return array[50] != 7;
        }""", here / "libfill.so"))
    assert profile["findings"] == [] and "fill may have been given" in profile["run"].stderr


def test_an_ordinary_build_is_refused_with_the_command_to_use(here):
    here.build("trace", CASES / "half_used_sum.c")
    for command in (["./app"], ["sh", "-c", "./app"]):
        assert "mapwise cc" in here.refusal("audit", "--", *command)


def test_an_audit_build_runs_by_itself_and_under_trace(here):
    app = here.build("audit", PROGRAMS / "clean_reductions.c")
    assert here.run(app).stdout == here.profile("trace", app)["run"].stdout != ""
    assert here.profile("audit", "sh", "-c", "ulimit -s unlimited; ./app")["findings"] == []


def test_a_hundred_thousand_live_mappings(here):
    profile = audit(here, ROOT / "bench/programs/many_mappings.c", "100000", status=0)
    assert (profile["totals"]["allocations"], profile["findings"]) == (100000, [])


def test_the_drivers_workloads(here):
    driver = here / "build/lib/mapwise/mapwise-driver"
    here.run("make", "-s", "-C", ROOT, f"BUILD={here / 'build'}", f"CC={MAPWISE} cc", driver)
    for workload in ["vecadd", "saxpy", "dot", "copy", "reverse", "tile", "stencil"]:
        for variant in ["full", "minimal", "persistent"]:
            profile = here.profile("audit", driver, "run", f"--workload={workload}", "--size=4096",
                                   f"--variant={variant}", "--offset=650", "--steps=3",
                                   "--repeat=1", "--warmup=0", status=None)
            kinds = {label.split()[0] for label in findings_of(profile)}
            assert "unseen" not in profile
            assert ("oversized-range" in kinds) == (variant == "full"), (workload, variant)
            assert variant == "full" or profile["run"].returncode == 0, profile["run"].stderr


def test_rows_of_run_time_length_get_a_clause_that_works(here):
    source = (PROGRAMS / "indirect_arrays.c").read_text()
    before = here.profile("audit", here.build("audit", source, "-O3", "-march=native"))
    suggestion = finding(before, "oversized-range", "matrix")["suggestion"]
    after = audit(here, source.replace("map(tofrom: matrix[0:n][0:m])", suggestion))
    assert after["run"].stdout == before["run"].stdout
    assert before["totals"]["d2h_bytes"] - after["totals"]["d2h_bytes"] == 37 * 10 * 8


def test_unified_shared_memory_is_never_shown_as_no_traffic(here):
    app = here.build("audit", """#pragma omp requires unified_shared_memory
        int main(void) {
          int data[100] = {0};
          #pragma omp target
          data[5]++;
        }""")
    assert "an unknown amount" in here.mapwise("audit", "--max-bytes=0", "--", app, status=1).stderr


def test_an_array_is_named_by_the_variable_that_gets_its_allocation(here):
    source = here.write("app.cpp", """#include <cstdlib>
        #include <vector>
        static void *checked(size_t bytes) {
          void *block = calloc(bytes, 1);
          if (!block) abort();
          return block;
        }
        struct Grid {
          int *cells;
          std::vector<int> edges;
          Grid() { cells = new int[99](); edges.resize(99); }
        };
        int main() {
          int *u = (int *)calloc(99, 4), *v = static_cast<int *>(checked(396));
          std::vector<int> w(99), x(99);
          Grid *grid = new Grid;
          for (int *p : {u, v, w.data(), x.data(), grid->cells, grid->edges.data()}) {
            #pragma omp target map(to: p[0:99])
            p[0] = 0;
          }
        }""")
    arrays = here.profile("audit", here.build("audit", source))["arrays"]
    assert [array["names"] for array in arrays] == [[name, "p"] for name in "u v w x cells edges".split()]


def test_the_record_does_not_grow_with_the_steps_and_survives_a_kill(here):
    app = here.build("audit", """#include <signal.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
          for (int step = atoi(argv[1]), seen = 0; step > 0; step--) {
            int *fresh = calloc(100, sizeof *fresh);
            #pragma omp target map(to: fresh[0:100])
            fresh[1] = 1;
            seen += ((volatile int *)fresh)[1];
            free(fresh);
          }
          raise(SIGKILL);
        }""")
    few, many = (here.profile("audit", app, steps, status=137) for steps in (50, 5000))
    assert (len(many["arrays"]), len(many["steps"])) == (1, len(few["steps"]))
    assert "stale-data fresh" in findings_of(many) and not many["complete"]


def test_errors_in_changing_rows_name_no_section(here):
    profile = here.profile("audit", here.build("audit", """float m[4][9], v[4][9];
        int main(void) {
          for (int j = 0; j < 4; j++) {
        #pragma omp target map(from: m[j][1:7]) map(to: v[j][1:7])
            for (int i = 1; i < 8; i++) m[j][i] += v[j][i + 1];
          }
        }"""), status=1)
    errors = {each["variable"]: each for each in profile["findings"] if each["severity"] == "error"}
    assert errors["m"]["message"].startswith("a kernel reads part of m, which nothing has filled")
    assert errors["v"]["message"].startswith("a kernel reads part of v, outside v[j][1:7]")
    assert not errors["v"].get("suggestion")
