"""Arcs without a target, beside pyAgrum's MIIC, on 10,000 rows with the columns shuffled.

The distance is the structural Hamming distance between equivalence classes: the links that are
missing, added, or marked differently. Both times start from the same DataFrame of text.
"""

import time
import warnings
from collections.abc import Collection, Iterator

import pandas as pd
import pyagrum as gum

import workbench as wb
from benchmarks.harness import Row, duration, speedup
from benchmarks.inputs.networks import published, sample
from workbench.bayes.model.origin import Arc
from workbench.bayes.structure.discovery.directions import reversible

_FOUR = ("insurance", "alarm", "hepar2", "win95pts")
_OTHERS = ("child", "water")


def distance(one: Collection[Arc], other: Collection[Arc]) -> int:
    def marks(arcs: Collection[Arc]) -> set[tuple[frozenset[str], Arc | None]]:
        loose = reversible(arcs)
        return {(frozenset(arc), None if arc in loose else arc) for arc in arcs}

    return len({link for link, _ in marks(one) ^ marks(other)})


def miic(table: pd.DataFrame) -> list[Arc]:
    learner = gum.BNLearner(table.loc[:, table.nunique() > 1])
    learner.useMIIC()
    learner.setNumberOfThreads(1)
    return [(learner.nameFromId(a), learner.nameFromId(b)) for a, b in learner.learnDAG().arcs()]


def ours(table: pd.DataFrame) -> Collection[Arc]:
    with warnings.catch_warnings(action="ignore"):  # A column that never varies is left out.
        return wb.suggest_network(table).arcs


def compared(name: str, rows: int = 10_000, seed: int = 2) -> list[float]:
    """Our distance and CPU time, then MIIC's."""
    truth, found = published(name), []
    table = sample(truth, rows, seed).sample(frac=1, axis=1, random_state=seed)
    for search in (ours, miic):
        start = time.process_time()
        arcs = search(table)
        found += [distance(arcs, truth.arcs), time.process_time() - start]
    return found


def run() -> Iterator[Row]:
    ours(sample(published("asia"), 200))
    found = {name: compared(name) for name in (*_FOUR, *_OTHERS)}
    for name, (apart, seconds, theirs, their_seconds) in found.items():
        peer = f"MIIC {theirs} in {duration(their_seconds)}"
        yield Row(f"Distance from {name}", f"{apart} in {duration(seconds)}", peer)
    apart, seconds, theirs, their_seconds = map(
        sum, zip(*map(found.__getitem__, _FOUR), strict=True)
    )
    job = "the first four together"
    yield Row(f"Distance, {job}", f"{apart}", f"MIIC {theirs}", "≤ 0.75×", apart <= 0.75 * theirs)
    yield speedup(f"Time, {job}", seconds, "MIIC", their_seconds)
