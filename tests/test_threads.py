"""Programs that reach the tracer while a lock is held. Their alarms end a deadlock."""
import pytest

from conftest import CLANG, ROOT, findings_of, moved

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
    attachments = 2 * 8
    assert (moved(profile["totals"]), findings_of(profile)) == ((400 + attachments, 800), [])


def test_forking_while_other_threads_write(here, mode):
    assert here.profile(mode, here.build(mode, THREADS / "forks_among_writers.c"))["complete"]


def test_a_signal_handler_writes_to_mapped_memory(here, mode):
    assert here.profile(mode, here.build(mode, THREADS / "writes_in_signal_handler.c"))["complete"]
