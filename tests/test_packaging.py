"""Installed from a clone that is then deleted, and unpacked from the archive."""
import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import CASES, CLANG, OFFLOAD, ROOT, Folder


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    here = Folder(tmp_path_factory.mktemp("packaged"))
    shutil.copytree(ROOT, here / "clone", ignore=shutil.ignore_patterns("build", ".*"))
    make = ["make", "-C", "clone", "PREFIX=/opt/map wise", "BUILD=build", f"CC={CLANG}"]
    here.run(*make, "install", f"DESTDIR={here / 'undone'}")
    here.run(*make, "uninstall", f"DESTDIR={here / 'undone'}")
    here.run(*make, "dist", "install", f"DESTDIR={here / 'root'}")
    (archive,) = (here / "clone/build").glob("*.tar.xz")
    archive.rename(here / "archive.tar.xz")
    shutil.rmtree(here / "clone")
    (here / "unpacked").mkdir()
    here.run("tar", "-xf", "archive.tar.xz", "-C", "unpacked", "--strip-components=1")
    return here


def check_prefix(here, prefix):
    mapwise, env = prefix / "bin/mapwise", {"TMPDIR": str(here / "temporary")}
    (here / "temporary").mkdir(exist_ok=True)
    assert "clobbered" in here.run(mapwise, "compare", "--size=1000", env=env).stdout
    here.run(CLANG, *OFFLOAD, "-g", CASES / "half_used_sum.c", "-o", "plain")
    assert "1,200 bytes moved" in here.run(mapwise, "trace", "--", "./plain", env=env).stderr
    here.run(prefix / "bin/mapwise-cc", CASES / "half_used_sum.c", "-o", "audited", env=env)
    assert "404 needed" in here.run(mapwise, "audit", "--", "./audited", env=env, status=1).stderr
    assert not list((here / "temporary").iterdir())


def check_client(here, prefix):
    flags = here.run("pkg-config", "--cflags", "--libs", "mapwise",
                     env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}).stdout
    here.run(f"{CLANG}++", *OFFLOAD, "-x", "c++", ROOT / "docs/examples/stream.c", "-x", "none",
             *shlex.split(flags), "-o", "client")
    assert here.run("./client").stdout == "8000000 bytes up, 4000000 down\n"


def test_installing_and_the_archive(packaged, here):
    """One test, so that parallel workers do not each build the clone."""
    prefix = packaged / "root/opt/map wise"
    assert not [path for path in (packaged / "undone").rglob("*") if not path.is_dir()]
    check_prefix(here, prefix)
    check_prefix(here, packaged / "unpacked")
    check_client(here, prefix)
    check_client(here, packaged / "unpacked")

    assert (packaged / "archive.tar.xz").stat().st_size < 56 << 20
    needed = here.run("ldd", packaged / "unpacked/bin/mapwise",
                      *(packaged / "unpacked/lib/mapwise").glob("libmapwise-*.so"),
                      packaged / "unpacked/lib/mapwise/mapwise-driver").stdout
    assert {Path(path).name.split(".")[0] for path in re.findall(r"=> (\S+)", needed)
            if "unpacked" not in path} <= {"libc", "libm", "libstdc++", "libgcc_s"}

    manual = here.run("man", "--warnings", "-l", prefix / "share/man/man1/mapwise.1",
                      env={"MANWIDTH": "200"})
    assert not manual.stderr
    for command in ["sweep", "trace", "report", "diff"]:
        help_text = here.run(prefix / "bin/mapwise", command, "--help").stdout
        assert all(option in manual.stdout for option in re.findall(r" (--[a-z-]+)", help_text))

    def completions(*words):
        return here.run("bash", "-c", 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                        '_mapwise; echo "${COMPREPLY[*]}"',
                        prefix / "share/bash-completion/completions/mapwise",
                        prefix / "bin/mapwise", *words).stdout.split()

    assert completions("co") == ["compare"]
    assert completions("trace", "--time") == ["--timeline"]
    assert completions("compare", "--variant", "full,p") == ["full,persistent", "full,pipelined"]


def test_the_runtimes_image_file_is_removed(here):
    app = here.build("trace", """#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
          #pragma omp target
          ;
          return system("grep -m1 tmpfile /proc/$PPID/maps");
        }""")
    assert "(deleted)" in here.mapwise("trace", "--", app).stdout


@pytest.mark.parametrize("setting, cause", [
    ("CC=gcc", "is not Clang, and mapwise needs Clang 19 to 22"), ("LLVM=23", "knows only LLVM 19 to 22"),
    ("LLVM=22 CC=clang-19", "Give only one"), ("OFFLOAD_ARCH=hopper", "no GPU architecture"),
    ("LLVM=19 OFFLOAD_ARCH=sm_999", "no OpenMP device runtime"),
    ("LLVM=19 OFFLOAD_ARCH=sm_90 CUDA_PATH={cuda}", "needs CUDA 12")])
def test_a_build_that_could_not_run_stops_with_the_reason(here, setting, cause):
    (here / "bin").mkdir()
    here.write("bin/ptxas", "#!/bin/sh\necho 'Cuda compilation tools, release 13.0'").chmod(0o755)
    done = here.run("make", "-C", ROOT, f"BUILD={here / 'build'}",
                    *setting.format(cuda=here.path).split(), status=2)
    assert cause in done.stderr and not (here / "build").exists()
