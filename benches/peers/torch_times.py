#!/usr/bin/env python3
"""Times torch on the cases of `gpu_time` that CUB has no call for, replayed from CUDA graphs.

Usage: torch_times.py [SIZE | CASE]...

A size up to 31 is a power of two. A case is top_K_of_WIDTH, or one of reduce_ and scan_ with columns_INNER or axis_WIDTH.
"""

import statistics
import sys
from collections.abc import Callable

import torch

CASES = "top_200_of_12000 top_2048_of_128000 reduce_columns_3 reduce_axis_2048".split()
INNER = 64


def call_for(case: str, items: int) -> Callable[[], object]:
    match case.split("_"):
        case ["top", k, "of", width]:
            row = min(int(width), items)
            rows = torch.rand(items // row, row, device="cuda")
            return lambda: rows.topk(min(int(k), row))
        case [verb, "columns", inner]:
            shape = (1, items // int(inner), int(inner))
        case [verb, "axis", width]:
            inner = max(1, min(items // int(width), INNER))
            shape = (items // (int(width) * inner), int(width), inner)
        case _:
            sys.exit(f"no case is called {case}")
    array = torch.rand(shape, device="cuda")
    return lambda: {"reduce": array.sum, "scan": array.cumsum}[verb](1)


def microseconds(call: Callable[[], object], calls: int) -> float:
    """The mean over a series of calls, as the median of 5."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(calls):
            call()
    times = []
    for _ in range(5):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop) * 1e3 / calls)
    return statistics.median(times)


def main() -> None:
    sizes = [int(arg) for arg in sys.argv[1:] if arg.isdigit()] or [16, 20, 24]
    print("library,case,items,microseconds")
    for size in sizes:
        items = 1 << size if size < 32 else size
        for case in [arg for arg in sys.argv[1:] if not arg.isdigit()] or CASES:
            time = microseconds(call_for(case, items), 50 if items < 1 << 22 else 10)
            print(f"torch,{case},{items},{time:.2f}")


if __name__ == "__main__":
    main()
