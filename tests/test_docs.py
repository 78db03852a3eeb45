"""Runs the commands and builds the code that the docs show.

In a `console` block, a line that starts with `$ ` is run, and the lines after it must appear in its
output, apart from spacing and with `...` for anything. A page's blocks share one folder, which
starts with the files of docs/examples. `sh` blocks need a GPU or change the machine, and do not run.
"""
import json
import os
import re
import shutil

import pytest
from conftest import BUILD, CLANG, ROOT, findings_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(f"^```{language}\n(.*?)^```", text, re.M | re.S)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.stem)
def test_commands(here, page):
    shutil.copytree(ROOT / "docs/examples", here.path, dirs_exist_ok=True)
    env = {"PATH": f"{BUILD / 'bin'}:{CLANG.parent}:{os.environ['PATH']}",
           "PKG_CONFIG_PATH": str(BUILD / "lib/pkgconfig")}
    for block in blocks(page.read_text(), "console"):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, *expected = step.splitlines()
            status = 1 if command.endswith("# exits 1") else 0
            done = here.run("bash", "-c", command, env=env, status=status)
            for line in expected:
                pattern = ".*".join(map(re.escape, squeezed(line).split("...")))
                assert re.search(pattern, squeezed(done.stdout + done.stderr)), (line, done)


def test_code_is_taken_from_what_is_built():
    built = squeezed(" ".join(path.read_text() for folder in ("docs/examples", "src")
                              for path in (ROOT / folder).rglob("*.[cf]*") if path.is_file()))
    for page in PAGES:
        for block in blocks(page.read_text(), "(?:c|fortran)") * (page.stem != "findings"):
            assert squeezed(block) in built, f"{page.name}: {block}"


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


FINDINGS = re.findall(r"^### `(.*?)`(.*?)(?=^#{2,3} |\Z)", (ROOT / "docs/findings.md").read_text(),
                      re.M | re.S)


def test_every_kind_of_finding_is_explained(here):
    log = json.loads(here.mapwise("report", ROOT / "tests/samples/profile-v1.json", "--format=sarif").stdout)
    assert dict(FINDINGS).keys() == {rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]}


@pytest.mark.parametrize("kind, text", FINDINGS, ids=dict(FINDINGS))
def test_wrong_and_right_examples(here, kind, text):
    wrong, right = (here.profile("audit", here.build("audit", """
        #include <stdio.h>
        enum { N = 1000 };
        int main(void) {
          int a[N], b[N], total = 0;
          for (int i = 0; i < N; i++) a[i] = b[i] = i + 1;
          %s
        }""" % block), status=None) for block in blocks(text, "c"))
    assert kind in {label.split()[0] for label in findings_of(wrong)}
    assert findings_of(right) == []
