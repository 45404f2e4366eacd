"""Learning a class from examples, through ``wb.learn_class`` at its defaults.

F1 is the mean of ten stratified folds. A fold's time is that of learning, with the learner's own
cross-validation, and of applying the result. ``--large`` runs Ontolearn's EvoLearner beside it, if
``ONTOLEARN_PYTHON`` names an interpreter that has it.
"""

import gzip
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

import workbench as wb
from benchmarks.bench_classes import planted
from benchmarks.bench_classes.problems import cross_validated, problem
from benchmarks.harness import Row, cpu_seconds, duration, speedup

_TARGETS = {"lymphography": 0.84, "mutagenesis": 0.97, "Uncle": 0.99, "Aunt": 0.99, "Cousin": 0.99}
_SEEN, _NOISE = 300, 0.1


def run() -> Iterator[Row]:
    cross_validated(problem("Cousin"), folds=0)
    for name in (*_TARGETS, "suramin"):
        score, least = cross_validated(problem(name)), _TARGETS.get(name)
        ours = f"{score.f1:.3f}; {score.longest} symbols; {duration(score.seconds)} a fold"
        if least is None:
            yield Row(f"F1, {name}", ours)
        else:
            met = score.f1 >= least and score.longest <= 17 and score.seconds <= 1.5
            yield Row(f"F1, {name}", ours, "", f"≥ {least}; ≤ 17; ≤ 1.5 s", met)
    yield from _planted()
    yield from _growth()


def run_large() -> Iterator[Row]:
    """The peer searches once, so our time is given without the cross-validation too."""
    if not (python := os.environ.get("ONTOLEARN_PYTHON")):
        return
    for name in ("mutagenesis", "lymphography", "Uncle"):
        task = problem(name)
        seen, _ = next(task.folds())
        sides = [task.examples[seen][task.positive[seen] == side].tolist() for side in (1, 0)]
        with TemporaryDirectory() as folder:
            (plain := Path(folder, "kb.owl")).write_bytes(gzip.decompress(task.path.read_bytes()))
            script = Path(__file__).with_name("evolearner.py")
            asked = json.dumps([str(plain), *sides])
            said = subprocess.check_output(
                [python, "-P", script], input=asked, text=True, cwd=folder
            )
        peer = float(said.splitlines()[-1])
        for folds, job in ((5, "One fold"), (0, "The same with `folds=0`")):
            ours = _seconds(wb.load_ontology(task.path), sides[0], sides[1], folds)
            yield speedup(f"{job}, {name}", ours, "EvoLearner", peer)


def _planted() -> Iterator[Row]:
    graphs = (
        (planted.orders(900, 2), planted.IN_ORDERS),
        (planted.families(40, 2), planted.IN_FAMILIES),
    )
    for noise in (0, _NOISE):
        random, scores = np.random.default_rng(0), []
        for onto, concepts in graphs:
            for concept in concepts:
                cases, inside = planted.members(onto, concept)
                seen, unseen = np.split(random.permutation(len(cases)), [_SEEN])
                labels = inside[seen] ^ (random.random(_SEEN) < noise)
                found = wb.learn_class(onto, cases[seen][labels], cases[seen][~labels], folds=0)
                scores.append(f1_score(inside[unseen], found.degrees(cases[unseen]) >= 0.5))
        job = f"F1, {len(scores)} planted concepts, {noise:.0%} wrong labels"
        yield Row(job, f"{np.mean(scores):.3f}; the worst {min(scores):.2f}")


def _growth() -> Iterator[Row]:
    times = []
    for count in (200, 2000, 20_000):
        cases, inside = planted.members(onto := planted.orders(count), planted.IN_ORDERS[7])
        times.append(_seconds(onto, cases[inside], cases[~inside]))
    ours = ", ".join(map(duration, times))
    met = bool((np.diff(np.log(times)) <= np.log(12)).all())
    yield Row(
        "200, 2,000 and 20,000 examples, with 11 individuals each", ours, "", "≤ 12× a step", met
    )


def _seconds(
    onto: wb.Ontology, positives: list[str], negatives: list[str], folds: int = 5
) -> float:
    """On a copy of the ontology, about which nothing is cached."""
    fresh = onto.edit(add=[("urn:x:a", "urn:x:b", "urn:x:c")])
    return cpu_seconds(
        lambda: wb.learn_class(fresh, positives, negatives, folds=folds), 1, warm=False
    )
