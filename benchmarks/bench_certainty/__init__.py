"""How near the search comes to true graphs, and how often intervals hold true answers."""

from collections.abc import Iterator

from benchmarks.bench_certainty import chosen, coverage, graphs
from benchmarks.harness import Row


def run() -> Iterator[Row]:
    yield from graphs.run()
    yield from coverage.run()
    yield from chosen.run()
