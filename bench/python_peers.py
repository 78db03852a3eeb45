#!/usr/bin/env python3
"""sum = a + b on the first half of pageable arrays, host to host, in PyTorch or CuPy.

Usage: python_peers.py torch|cupy SIZE REPEAT
"""
import json
import sys
import time
from typing import Any, Callable

import numpy

Ways = dict[str, Callable[[], None]]


def torch_ways(a: Any, b: Any, total: Any) -> Ways:
    import torch
    x, y, out = map(torch.from_numpy, (a, b, total))

    def plain() -> None:
        out.copy_(x.cuda() + y.cuda())

    def pinned() -> None:
        # Pinned blocks come from PyTorch's cache, and pinning y overlaps with sending x.
        on_device = x.pin_memory().cuda(non_blocking=True) + y.pin_memory().cuda(non_blocking=True)
        result = on_device.to("cpu", non_blocking=True)
        torch.cuda.synchronize()
        out.copy_(result)

    return {"PyTorch": plain, "PyTorch, pin_memory": pinned}


def cupy_ways(a: Any, b: Any, total: Any) -> Ways:
    import cupy

    def plain() -> None:
        (cupy.asarray(a) + cupy.asarray(b)).get(out=total)

    return {"CuPy": plain}


def main() -> None:
    size, repeat = int(sys.argv[2]), int(sys.argv[3])
    random = numpy.random.default_rng(1)
    a, b, total = (random.integers(1, 1 << 30, size, numpy.int32)[:size // 2] for _ in range(3))
    expected = a + b
    for name, run in {"torch": torch_ways, "cupy": cupy_ways}[sys.argv[1]](a, b, total).items():
        seconds, right = [], True
        for _ in range(repeat + 1):
            total.fill(-1)
            start = time.perf_counter()
            run()
            seconds.append(time.perf_counter() - start)
            right &= bool(numpy.array_equal(total, expected))
        print(json.dumps({"name": name, "seconds": seconds[1:], "right": right}))


if __name__ == "__main__":
    main()
