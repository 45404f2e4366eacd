"""Queries and scoring beside pyAgrum, in CPU time on one thread.

Both sides hold identical tables. A case is five findings (two on networks of under ten nodes),
taken at random nodes from a sampled row, so each case differs. Every posterior asked for is read
out. Scoring takes 1,000 sampled rows of text with 20% blank, for one target and for all nodes;
pyAgrum is timed on fewer of the rows and scaled up. Its time is the least of LazyPropagation and
ShaferShenoyInference, each both kept between cases and made anew. On munin1 only LazyPropagation is
run, in a process of its own that may take 8 GB, and only with ``--large``.
"""

import resource
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyagrum as gum

import workbench as wb
from benchmarks.harness import Row, cpu_seconds, duration, in_new_process, speedup, wall_seconds
from benchmarks.inputs.networks import agrum_twin, findings, published, sample
from workbench.bayes.inference.propagation import FactorGraph
from workbench.bayes.model.network import Network

SMALL_TREES = ("cancer", "asia", "child", "alarm", "hepar2", "win95pts")
LARGE_TREES = ("insurance", "andes", "pigs", "water")
_ENGINES = (gum.LazyPropagation, gum.ShaferShenoyInference)
_ROWS = 1000

Case = tuple[dict[str, str], list[str] | None]


def run() -> Iterator[Row]:
    for name in SMALL_TREES + LARGE_TREES:
        yield from _compare(name, 100 if name in SMALL_TREES else 8, _ENGINES)
    usage = in_new_process(single_targets_of_munin1)
    yield Row(
        "munin1, 30 single targets: peak memory, slowest",
        f"{usage.megabytes:,.0f} MB, {duration(usage.result)}",
        target="≤ 2 GB",
        met=usage.megabytes <= 2048,
    )
    yield _two_threads()
    yield _propagation()


def run_large() -> Iterator[Row]:
    yield from (Row(*row) for row in in_new_process(munin1_beside_pyagrum).result)


def munin1_beside_pyagrum() -> list[Row]:
    resource.setrlimit(resource.RLIMIT_AS, (8 * 2**30, 8 * 2**30))
    return list(_compare("munin1", 2, _ENGINES[:1]))


def single_targets_of_munin1() -> float:
    network = published("munin1")
    cases = _cases(network, 31, single=True)
    return max([cpu_seconds(partial(_ask, network, [case]), 1, False) for case in cases][1:])


def _cases(network: Network, count: int, single: bool) -> list[Case]:
    generator, cases = np.random.default_rng(0), []
    for row in findings(sample(network, count)):
        target, *seen = generator.permutation(list(row))[: 6 if len(row) >= 10 else 3].tolist()
        cases.append(({name: row[name] for name in seen}, [target] if single else None))
    return cases


def _ask(network: Network, cases: Sequence[Case]) -> None:
    for evidence, targets in cases:
        beliefs = wb.query(network, evidence, targets)
        for name in targets or network.nodes:
            beliefs[name]


def _ask_pyagrum(twin: Any, cases: Sequence[Case], engines: Sequence[Any]) -> float:
    """The time of one case, in the quickest way."""
    names, best = list(twin.names()), np.inf
    for engine, anew in ((engine, anew) for engine in engines for anew in (False, True)):
        inference, aimed, start = engine(twin), None, time.process_time()
        for evidence, targets in cases:
            if anew:
                inference, aimed = engine(twin), None
            if targets != aimed:
                inference.setTargets(set(aimed := targets or []))
            inference.setEvidence(evidence)
            inference.makeInference()
            for name in targets or names:
                inference.posterior(name)
            if time.process_time() - start > best:
                break
        best = min(best, time.process_time() - start)
    return best / len(cases)


def _compare(name: str, count: int, engines: Sequence[Any]) -> Iterator[Row]:
    network = published(name)
    twin = agrum_twin(network)
    for job, single, at_least in (("all posteriors", False, 3), ("one target", True, 1)):
        cases = _cases(network, max(4 * count, 16) if single else count, single)
        ours = cpu_seconds(partial(_ask, network, cases)) / len(cases)
        yield speedup(
            f"{name}, {job}", ours, "pyAgrum", _ask_pyagrum(twin, cases, engines), at_least
        )
    table, target = sample(network, _ROWS, missing=0.2), network.order[len(network) // 2]
    for job, targets in (("one target", [target]), ("all nodes", None)):
        rows = findings(table.drop(columns=targets or []).head(max(count, 10)))
        ours = cpu_seconds(partial(wb.predict, network, table, targets, threads=1), 7)
        peer = _ROWS * _ask_pyagrum(twin, [(row, targets) for row in rows], engines)
        title = f"{name}, scoring {_ROWS:,} rows, {job}"
        yield speedup(
            title, ours, f"pyAgrum (from {len(rows)} rows)", peer, 100 if name in SMALL_TREES else 5
        )


def _two_threads() -> Row:
    network = published("hepar2")
    score = partial(wb.predict, network, sample(network, 200_000, missing=0.2), "Cirrhosis")
    one, two = (wall_seconds(partial(score, threads=threads)) for threads in (1, 2))
    return speedup("hepar2, scoring 200,000 rows on two threads (wall)", two, "one", one, 1.6)


def _propagation() -> Row:
    generator, count = np.random.default_rng(0), 300_000
    unary, pairs = generator.random((count, 2)), generator.permutation(2 * count) % count

    def propagate() -> None:
        graph = FactorGraph(np.full(count, 2))
        graph.add_tables(pairs.reshape(-1, 2), [[1.2, 1], [1, 1.2]])
        graph.add_at_most_one(np.arange(0, count + 1, 10), np.arange(count))
        graph.propagate(unary, max_iterations=10, tolerance=0)

    job = "belief propagation, 300,000 variables, 330,000 factors, 10 sweeps"
    return Row(job, duration(cpu_seconds(propagate, 1)))
