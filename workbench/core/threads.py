"""Running tasks in other threads: to use several cores, or to stay able to stop them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from itertools import chain, islice
from threading import Event
from typing import TypeVar

import numba
import numpy as np

from workbench.core.progress import heed, heeding

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_WATCH_SECONDS = 0.1


def thread_count(threads: int | None) -> int:
    """The number asked for, or else ``NUMBA_NUM_THREADS``, which is one for each core."""
    return threads or vars(numba.config)["NUMBA_NUM_THREADS"]


def each(task: Callable[[Item], Outcome], items: Iterable[Item], threads: int) -> Iterator[Outcome]:
    """The outcomes in order, working only a few items ahead. Those end when the caller does."""
    rest, abandoned = iter(items), Event()
    first = list(islice(rest, 2 if threads > 1 else 0))
    if len(first) < 2:
        for item in chain(first, rest):
            heed()
            yield task(item)
        return

    def check() -> None:
        if abandoned.is_set():
            raise CancelledError

    def run(item: Item) -> Outcome:
        with heeding(check):
            heed()
            return task(item)

    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[Outcome]] = deque()
        try:
            for item in chain(first, rest):
                started.append(pool.submit(run, item))
                if len(started) > 2 * threads:
                    yield _awaited(started.popleft())
            while started:
                yield _awaited(started.popleft())
        finally:
            abandoned.set()


def stoppable(long_kernel: Callable[..., Outcome], *given: object) -> Outcome:
    """Call a kernel whose last argument is an array of one flag, on which it must return.

    Compiled code hears neither Ctrl-C nor ``heed``, so it runs in a thread while this one listens.
    """
    stop = np.zeros(1, bool)
    with ThreadPoolExecutor(1) as pool:
        try:
            return _awaited(pool.submit(long_kernel, *given, stop))
        finally:
            stop[0] = True


def _awaited(future: Future[Outcome]) -> Outcome:
    heed()
    while not wait([future], _WATCH_SECONDS).done:
        heed()
    return future.result()
