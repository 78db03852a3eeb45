#!/usr/bin/env python3
"""Checks the structure of src/: includes point one way and keep to one side of the process boundary,
no files call each other in a circle, and no struct is defined twice.

Usage: check_layers.py NM OBJECT_FOLDER
"""
import ctypes
import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"

SHARED = ["base", "llvm", "ledger"]
MODEL = [*SHARED, "text", "model"]
COMMAND = [*MODEL, "llvm/compiler", "debug_info", "analysis", "collect", "report"]
ENGINE = ["base", "llvm", "llvm/runtime", "transfer", "library", "workloads", "variants"]

# Each folder, and the folders that it may include. A subfolder that is not named counts as its parent.
LAYERS: dict[str, list[str]] = {
    # Definitions that both sides share.
    "base": [],
    "llvm": ["base"],
    "ledger": ["base", "llvm"],
    # In a process that offloads.
    "llvm/runtime": ["base", "llvm"],
    "transfer": ["base"],
    "library": ["base", "llvm", "llvm/runtime", "transfer"],
    "workloads": ["base"],
    "variants": ENGINE[:-1],
    "inside/core": [*SHARED, "llvm/runtime"],
    "inside/trace": [*SHARED, "llvm/runtime", "inside/core"],
    "inside/audit": [*SHARED, "llvm/runtime", "inside/core", "inside/trace"],
    "inside/boost": [*SHARED, "transfer"],
    # In the command, or in the compiler that it runs.
    "text": ["base"],
    "llvm/compiler": [*SHARED, "text"],
    "llvm/flang": [*SHARED, "text", "llvm/compiler"],
    "debug_info": ["base", "text"],
    "model": [*SHARED, "text"],
    "source": MODEL,
    "analysis": MODEL,
    "collect": [*MODEL, "debug_info", "analysis"],
    "report": [*MODEL, "analysis"],
    "fix": [*COMMAND, "source"],
    "cli": [*COMMAND, "llvm/flang", "source", "fix"],
    # The driver is a command that offloads.
    "driver": [*ENGINE, *MODEL],
    "cli/driver": [*ENGINE, *COMMAND, "driver", "cli"],
}


def layer_of(path: str) -> str:
    return max((layer for layer in LAYERS if path.startswith(layer + "/")), key=len, default="")


def circle_in(graph: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [" <- ".join(error.args[1])]
    return []


def check_includes(texts: dict[str, str]) -> list[str]:
    includes = {path: set(re.findall(r'^#include "(.*?)"', text, re.M)) & texts.keys()
                for path, text in texts.items()}
    return [*(f"{path} is in no layer" for path in texts if not layer_of(path)),
            *(f"{path} may not include {header}" for path in texts for header in includes[path]
              if layer_of(path) and layer_of(header) not in [layer_of(path), *LAYERS[layer_of(path)]]),
            *(f"layers form a circle: {circle}"
              for circle in circle_in({layer: set(below) for layer, below in LAYERS.items()})),
            *(f"headers include each other: {circle}" for circle in circle_in(includes))]


def check_struct_names(texts: dict[str, str]) -> list[str]:
    places = defaultdict(list)
    for path, text in texts.items():
        for name in re.findall(r"\bstruct (\w+) \{", text):
            places[name].append(path)
    return [f"struct {name} is defined in {' and '.join(paths)}"
            for name, paths in places.items() if len(paths) > 1]


def check_calls(nm: str, objects: Path) -> list[str]:
    """A function of the C library is the library's, even where a file stands in front of it."""
    libc = ctypes.CDLL(None)
    sources = {str(path): re.sub(r".*?/src/", "", "/" + str(path.relative_to(objects).with_suffix(".c")))
               for path in objects.rglob("*.o")}
    sources = {path: source for path, source in sources.items() if (SOURCE / source).exists()}
    definers: dict[str, set[str]] = defaultdict(set)
    users: dict[str, set[str]] = defaultdict(set)
    for line in subprocess.check_output([nm, "-APg", *sources], text=True).splitlines():
        path, _, rest = line.rpartition(": ")
        symbol, kind = rest.split()[:2]
        if not hasattr(libc, symbol):
            (users if kind in "Uw" else definers)[symbol].add(sources[path])
    calls: dict[str, set[str]] = defaultdict(set)
    for symbol, files in users.items():
        for file in files:
            calls[file] |= definers[symbol] - {file}
    return [f"files call each other: {circle}" for circle in circle_in(calls)]


def main() -> int:
    texts = {str(path.relative_to(SOURCE)): path.read_text()
             for path in sorted(SOURCE.rglob("*")) if path.suffix in (".c", ".h", ".cpp", ".def")}
    problems = check_includes(texts) + check_struct_names(texts) + check_calls(sys.argv[1], Path(sys.argv[2]))
    for problem in problems:
        print(problem)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
