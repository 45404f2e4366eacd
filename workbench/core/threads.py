"""Running independent tasks on several cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numba

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def thread_count(threads: int | None) -> int:
    """The number asked for, or else ``NUMBA_NUM_THREADS``, which is one for each core."""
    return threads or vars(numba.config)["NUMBA_NUM_THREADS"]


def each(task: Callable[[Item], Outcome], items: Iterable[Item], threads: int) -> Iterator[Outcome]:
    """The outcomes in order, working only a few items ahead."""
    rest = iter(items)
    first = list(islice(rest, 2 if threads > 1 else 0))
    if len(first) < 2:
        yield from map(task, chain(first, rest))
        return
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[Outcome]] = deque()
        for item in chain(first, rest):
            started.append(pool.submit(task, item))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
