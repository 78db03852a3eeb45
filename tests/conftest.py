import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("MAPWISE_BUILD", ROOT / "build"))
MAPWISE = BUILD / "bin/mapwise"
SANITIZED_BUILD = BUILD / "tests/fuzzed"
CLANG = Path(os.environ.get("MAPWISE_CLANG", "/usr/lib/llvm-19/bin/clang"))
LLVM = int(subprocess.check_output([CLANG, "-dumpversion"], text=True).split(".")[0])
OFFLOAD = ["-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu",
           f"-Wl,-rpath,{CLANG.parents[1] / 'lib'}"]
CASES = ROOT / "tests/cases"
GUARDS = ROOT / "tests/guards"
PROGRAMS = ROOT / "tests/programs"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Folder:
    """A test's own folder, and the ways to build and run things in it."""

    def __init__(self, path, command=MAPWISE):
        self.path, self.command = path, command

    def __truediv__(self, name):
        return self.path / name

    def run(self, *command, status=0, env=None, **options):
        environment = {name: value for name, value in os.environ.items()
                       if not name.startswith(("MAKE", "MFLAGS", "LIBRARY_PATH"))} | (env or {})
        options = {"cwd": self.path, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run([str(word) for word in command], env=environment, timeout=900,
                              text=True, errors="replace", **options)
        assert "SUMMARY: " not in (done.stderr or "") or "Sanitizer" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, f"{done.stdout}\n{done.stderr}"
        return done

    def mapwise(self, *arguments, **options):
        return self.run(self.command, *arguments, **options)

    def refusal(self, *arguments, **options):
        """The message with which mapwise exits 2."""
        return self.mapwise(*arguments, status=2, **options).stderr

    def results(self, *arguments, **options):
        return json.loads(self.mapwise(*arguments, "--format=json", **options).stdout)["results"]

    def write(self, name, text):
        (self / name).write_text(text)
        return self / name

    def build(self, mode, source, *flags, output="app", debug=True):
        """`source` is a path, or the text of a C program."""
        if isinstance(source, str):
            source = self.write(f"{output}.c", source).name
        cxx = str(source).endswith(".cpp")
        if mode == "audit":
            compiler = [MAPWISE, "c++" if cxx else "cc"]
        else:
            compiler = [f"{CLANG}++" if cxx else CLANG, *OFFLOAD, *["-g"] * debug]
        self.run(*compiler, "-O2", source, *flags, "-lm", "-o", output)
        return self / output

    def profile(self, mode, *command, name="profile.json", **options):
        """The saved profile, with what the run printed under "run"."""
        done = self.mapwise(mode, "-o", name, "--", *command, **options)
        profile = json.loads((self / name).read_text())
        for field, total in profile["totals"].items():
            assert sum(site[field] for site in profile["sites"]) == total
        return profile | {"run": done}


def pytest_configure(config):
    config.addinivalue_line("markers", "sanitized: runs the mapwise command under ASan and UBSan")


@pytest.fixture
def here(tmp_path, request):
    sanitized = request.node.get_closest_marker("sanitized")
    return Folder(tmp_path, SANITIZED_BUILD / "bin/mapwise" if sanitized else MAPWISE)


def moved(counts):
    return counts["h2d_bytes"], counts["d2h_bytes"]


def findings_of(profile):
    return sorted(f"{finding['kind']} {finding['variable']}".strip()
                  for finding in profile["findings"])


def site_of(profile, expression):
    return next(site for site in profile["sites"] if site["expression"] == expression)
