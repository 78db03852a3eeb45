"""Programs that reach the tracer while a lock is held. Their alarms end a deadlock."""
import pytest

from conftest import CLANG, LLVM, ROOT, findings_of, moved

THREADS = ROOT / "tests/threads"
pytestmark = pytest.mark.parametrize("mode", ["trace", "audit"])


def test_libraries_load_while_kernels_run(here, mode):
    source = THREADS / "libraries_load.c"
    here.run(CLANG, "-fopenmp", "-DPLUG_IN", "-shared", "-fPIC", source, f"-L{CLANG.parents[1] / 'lib'}",
             "-lomptarget", "-o", "plugin.so")
    app = here.build(mode, source)
    report = here.mapwise(mode, "--timeline", "timeline.json", "--", app).stderr
    assert "8,000,000 bytes moved" in report


def test_memory_is_freed_under_the_loaders_lock(here, mode):
    profile = here.profile(mode, here.build(mode, THREADS / "frees_under_loader_lock.c", "-D_GNU_SOURCE"))
    attachments = 2 * 8 if LLVM < 22 else 0
    assert (moved(profile["totals"]), findings_of(profile)) == ((400 + attachments, 800), [])


def test_forking_while_other_threads_write(here, mode):
    assert here.profile(mode, here.build(mode, THREADS / "forks_among_writers.c"))["complete"]


def test_a_signal_handler_writes_to_mapped_memory(here, mode):
    assert here.profile(mode, here.build(mode, THREADS / "writes_in_signal_handler.c"))["complete"]


def test_memory_is_unmapped_under_the_loaders_lock(here, mode):
    app = here.build(mode, THREADS / "unmaps_under_loader_lock.c", "-D_GNU_SOURCE")
    assert moved(here.profile(mode, app)["totals"]) == (4096 + 8, 8)


def test_a_signal_handler_reads_stale_data(here, mode):
    profile = here.profile(mode, here.build(mode, THREADS / "reads_in_signal_handler.c"), status=None)
    assert profile["exit_status"] == 0
    assert ("stale-data results" in findings_of(profile)) == (mode == "audit")


@pytest.mark.parametrize("leave", ["exit", "_exit"])
def test_a_signal_handler_ends_the_program(here, mode, leave):
    source = (ROOT / "tests/guards/exit_in_handler.c").read_text()
    app = here.build(mode, "#include <unistd.h>\n" + source.replace("exit(0)", f"{leave}(0)"))
    for _ in range(10):
        assert here.profile(mode, "timeout", "100", app)["totals"]["h2d_bytes"] >= 400
