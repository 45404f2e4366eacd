"""Attribute exploration and fuzzy contexts.

A simulated expert knows a whole context and starts from none of it. The end must be the canonical
basis that ``wb.implications`` finds in the whole context, by another algorithm. Times include the
expert's own. On ontologies the expert says yes, and "I don't know" where a yes is refused.

The fuzzy lattice is timed beside ``concepts`` on the same context, cut at each degree.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.bench_exploration.expert import explored, rule_set
from benchmarks.harness import DATA, Row, cpu_clock, cpu_seconds, duration, speedup
from workbench.completeness.warmup import warm_up

_CONTEXTS, _ANSWERS = 200, 10
_ONTOLOGIES = {
    "pizza": ("ontologies/crisp/pizza.owl", "PizzaTopping"),
    "infectious diseases": ("obo/DO_infectious_disease_slim.owl.gz", None),
}


def run() -> Iterator[Row]:
    warm_up()
    right = sum(map(_ends_at_the_basis, range(_CONTEXTS)))
    job = "Explorations of random contexts that end at the canonical basis"
    yield Row(job, f"{right} of {_CONTEXTS}", target="all", met=right == _CONTEXTS)
    yield from map(_whole, ("tealady", "zoo"))
    yield from map(_sitting, _ONTOLOGIES)
    yield from _fuzzy()


def _ends_at_the_basis(seed: int) -> bool:
    rng = np.random.default_rng([seed, 1])
    cells = rng.random((rng.integers(5, 40), rng.integers(3, 11))) < rng.uniform(0.15, 0.85)
    full = pd.DataFrame(cells).rename(index="g{}".format, columns="m{}".format)
    done = explored(wb.Exploration(full[:0]), full, tells_all=seed % 2 == 0)
    return rule_set(done.basis) == rule_set(wb.implications(full).table)


def _whole(name: str) -> Row:
    full, start = wb.load_context(DATA / "contexts" / f"{name}.cxt").table, cpu_clock()
    done = explored(wb.Exploration(full[:0]), full)
    each = (cpu_clock() - start) / len(done.answers)
    return Row(
        f"Exploring {name}, {full.shape[1]} attributes",
        f"{len(done.answers)} questions, {duration(each)} each",
        target="the canonical basis",
        met=rule_set(done.basis) == rule_set(wb.implications(full).table),
    )


def _sitting(name: str) -> Row:
    path, about = _ONTOLOGIES[name]
    onto, start = wb.load_ontology(DATA / path), cpu_clock()
    asking = wb.Exploration(onto, about=about)
    asking.next_question()
    first = cpu_clock()
    while len(asking.answers) < _ANSWERS and asking.question:
        try:
            asking = asking.confirm()
        except wb.WorkbenchError:
            asking = asking.skip()
    each = (cpu_clock() - first) / max(len(asking.answers), 1)
    job = f"Exploring {name}: the first question, then each answer with its check"
    return Row(job, f"{duration(first - start)}, then {duration(each)}")


def _fuzzy() -> Iterator[Row]:
    def ours(degrees: np.ndarray) -> int:
        return len(wb.lattice(degrees).covers)

    small, large = (
        np.random.default_rng(0).integers(0, 5, shape) / 4 for shape in ((60, 6), (1000, 8))
    )
    peer = cpu_seconds(partial(getattr, wb.Context(small).to_concepts(), "lattice"), 1, warm=False)
    job = f"Fuzzy lattice with covers, 60 × 6 in quarters, {len(wb.lattice(small)):,} concepts"
    yield speedup(job, cpu_seconds(partial(ours, small)), "concepts", peer, 2)
    job = f"The same for 1,000 × 8, {len(wb.lattice(large)):,} concepts"
    yield Row(job, duration(cpu_seconds(partial(ours, large), 1)))
    job = f"Its {len(wb.implications(large)):,} graded implications"
    yield Row(job, duration(cpu_seconds(partial(wb.implications, large), 1, warm=False)))
