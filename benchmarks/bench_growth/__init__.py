"""Ten times the input may cost 15 times the time and memory, unless what follows grows faster.

Each job runs in a fork, so that it finds no cache filled and leaves its own peak of memory.
"""

import ctypes
import gc
import multiprocessing
import re
import resource
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.harness import Row, cpu_clock, duration

_MOST = 15
_NOISE = 0.05, 10
"""A larger job that takes fewer seconds or megabytes than these is too small to judge by them."""
_ADDRESS_SPACE = 8 * 2**30
_inherited: list[Any] = []


def run() -> Iterator[Row]:
    from benchmarks.bench_growth.probes import PROBES

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(tempfile, "tempdir", folder),
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        for shape, make, size, jobs, linear in PROBES:
            tiny, *inputs = map(make, (max(size // 100, 20), size, 10 * size))
            for name, job in jobs.items():
                job(tiny)  # Imports and kernels are loaded before the fork.
                small, large = (_in_fork(job, given) for given in inputs)
                time, memory = ratios = [
                    b / max(a, 1e-9) for a, b in zip(small, large, strict=True)
                ]
                judged = [r for r, b, least in zip(ratios, large, _NOISE, strict=True) if b > least]
                yield Row(
                    f"{name}, {size:,} to {10 * size:,} {shape}",
                    f"{duration(large[0])} ({time:.1f}×), {large[1]:,.0f} MB ({memory:.1f}×)",
                    target=f"≤ {_MOST}×" if linear else "none: what follows grows faster",
                    met=max(judged) <= _MOST if linear and judged else None,
                )


def _in_fork(job: Callable[[Any], object], given: object) -> tuple[float, float]:
    _inherited[:] = job, given
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_measured).result()


def _measured() -> tuple[float, float]:
    """The CPU seconds of the inherited job, with its workers', and the megabytes that it adds."""
    from workbench.core.workers.calling import stop_workers

    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE,) * 2)
    gc.freeze()  # Or a collection would copy all that the parent holds.
    ctypes.CDLL(None).malloc_trim(0)  # Or what the parent has freed would be used unseen.
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
    (job, given), before, start = _inherited, _peak(), cpu_clock()
    job(given)
    used = cpu_clock() - start, _peak() - before
    stop_workers()
    return used


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
