"""What every benchmark shares: the data folder, clocks and the row that it reports."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"

_looking = 0.0


class Row(NamedTuple):
    """One measured figure. ``met`` is None where nothing is promised."""

    job: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


def cpu_clock() -> float:
    """This process's CPU time with that of its workers, less the 2 ms of each look for those."""
    global _looking
    start = time.process_time()
    ended, running = os.times(), [child.cpu_times() for child in psutil.Process().children()]
    workers = ended.children_user + ended.children_system + sum(t.user + t.system for t in running)
    spent = start - _looking + workers
    _looking += time.process_time() - start
    return spent


def cpu_seconds(job: Callable[[], object], repeats: int = 3, warm: bool = True) -> float:
    """The median CPU time of a call, after an untimed one unless ``warm`` is off."""
    return _median_time(job, repeats, warm, cpu_clock)


def wall_seconds(job: Callable[[], object], repeats: int = 3, warm: bool = True) -> float:
    """As :func:`cpu_seconds`, by the clock on the wall."""
    return _median_time(job, repeats, warm, time.perf_counter)


def _median_time(
    job: Callable[[], object], repeats: int, warm: bool, clock: Callable[[], float]
) -> float:
    if warm:
        job()
    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return median(times)


class Usage(NamedTuple):
    """What a whole process took, imports included, and what its function returned."""

    cpu: float
    wall: float
    megabytes: float
    result: Any


_CHILD = """
import importlib, json, re, sys
from benchmarks.harness import cpu_clock
result = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])(*json.loads(sys.argv[3]))
peak = re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())
print(json.dumps([cpu_clock(), int(peak[1]) / 1024, result]))
"""


def in_new_process(function: Callable[..., object], *arguments: object) -> Usage:
    """Call a module-level function in a new interpreter. Arguments and result travel as JSON."""
    call = [function.__module__, function.__name__, json.dumps(arguments)]
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", _CHILD, *call], cwd=ROOT, text=True)
    cpu, megabytes, result = json.loads(output.splitlines()[-1])
    return Usage(cpu, time.perf_counter() - start, megabytes, result)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def speedup(job: str, ours: float, peer_name: str, peer: float, at_least: float = 2) -> Row:
    """A row that compares two times."""
    ratio = peer / ours
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}"
    return Row(
        job,
        f"{duration(ours)} ({shown}×)",
        f"{peer_name} {duration(peer)}",
        f"≥ {at_least:,g}×",
        ratio >= at_least,
    )
