"""Suggested networks, recovered tables, credible intervals, and the speed of both beside peers.

Accuracy and log-loss are means over three shuffles of stratified 10-fold cross-validation, with
``suggest_network`` at its defaults inside each fold and virtual evidence. Recovery and coverage
are over the cells of table rows with an expected count of 100 or more.

The classifier peer is pyAgrum's tree-augmented ``BNClassifier`` with five quantile bins, on the
same folds. It needs complete rows, so speed is compared on complete tables. Our time covers the
network with virtual evidence and also its crisp twin and the majority, which the peer leaves out.
"""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyagrum as gum
from sklearn import datasets

import workbench as wb
from benchmarks.harness import Row, cpu_seconds, speedup
from benchmarks.inputs import clinical
from benchmarks.inputs.networks import published, sample
from workbench.bayes.learning import Objective

_SHUFFLES = 3


def run() -> Iterator[Row]:
    gum.setNumberOfThreads(1)
    yield from _quality("heart", clinical.heart(), 0.83)
    yield from _quality("heart, cholesterol 0 as missing", clinical.heart(zeros_missing=True), 0.83)
    gaps = clinical.heart(zeros_missing=True)
    yield from _quality("the same, and its gaps as evidence", gaps, 0.83, ["cholesterol"])
    yield from _quality("Wisconsin", clinical.wisconsin(), 0.95)
    yield from _quality("Pima", clinical.pima(), 0.76)
    yield from _quality("Pima, zeros as missing", clinical.pima(zeros_missing=True), 0.76)
    yield from _quality("wine", datasets.load_wine(as_frame=True).frame, None)
    yield from _recovery()
    yield from _classifier_speed("Pima", clinical.pima())
    yield from _classifier_speed("Wisconsin", clinical.wisconsin())
    yield from _search_speed()


def _quality(
    name: str, table: pd.DataFrame, least: float | None, gaps: Sequence[str] = ()
) -> Iterator[Row]:
    net = wb.suggest_network(table, "target", not_measured=gaps)
    runs = (wb.cross_validate(net, table, methods=["virtual"], seed=s) for s in range(_SHUFFLES))
    means = pd.concat(result.table for result in runs).groupby("model").mean()
    ours, crisp = means.loc["virtual"], means.loc["crisp bins"]
    target, met = (f"≥ {least}", bool(ours.accuracy >= least)) if least else ("", None)
    yield Row(
        f"Accuracy, {name}", f"{ours.accuracy:.3f}", f"crisp bins {crisp.accuracy:.3f}", target, met
    )
    yield Row(
        f"Log-loss, {name}",
        f"{ours.log_loss:.3f}",
        f"crisp bins {crisp.log_loss:.3f}",
        "≤ crisp bins",
        bool(ours.log_loss <= crisp.log_loss),
    )


def recovery(rows: int, seed: int = 0) -> tuple[float, float]:
    """The mean absolute error, and the share of 95% intervals that hold the true value."""
    alarm = published("alarm")
    table = sample(alarm, rows, seed, missing=0.2)
    blank = alarm.with_tables({name: [] for name in alarm.nodes})
    cells = wb.diagnose(wb.learn(blank, table), table).intervals
    cells["truth"] = np.concatenate([node.cpt.ravel() for node in alarm.nodes.values()])
    cells = cells[cells["cases"] >= 100]
    error = (cells["probability"] - cells["truth"]).abs().mean()
    return error, cells["truth"].between(cells["low"], cells["high"]).mean()


def _recovery() -> Iterator[Row]:
    error, covered = recovery(50_000)
    job = "alarm, 50,000 rows, 20% missing"
    yield Row(f"Mean absolute error, {job}", f"{error:.4f}", "", "< 0.02", error < 0.02)
    met = 0.9 <= covered <= 0.99
    yield Row(f"Coverage of 95% intervals, {job}", f"{covered:.1%}", "", "90% to 99%", met)


def _classifier_speed(name: str, table: pd.DataFrame) -> Iterator[Row]:
    from pyagrum.skbn import createBNClassifier

    features, truth = table.drop(columns="target"), table["target"]
    net = wb.suggest_network(table, "target")
    folds = wb.cross_validate(net, table, methods=["virtual"], objective="likelihood").folds

    def fitted(rows: Any) -> Any:
        peer = createBNClassifier(
            learningMethod="TAN", prior="Smoothing", priorWeight=0.5, discretizationThreshold=7
        )
        with warnings.catch_warnings(action="ignore"):  # It warns of tied quantiles.
            peer.fit(features[rows], truth[rows])
        return peer

    def validated() -> None:
        for fold in range(10):
            fitted(folds != fold).predict_proba(features[folds == fold])

    def learned(objective: Objective) -> None:
        wb.learn(wb.suggest_network(table, "target"), table, objective=objective)

    once = cpu_seconds(lambda: fitted(folds >= 0), repeats=1)
    in_folds = cpu_seconds(validated, repeats=1, warm=False)
    kinds: dict[Objective, str] = {"likelihood": "counted", "prediction": "tuned"}
    for objective, kind in kinds.items():
        ours = cpu_seconds(partial(learned, objective))
        yield speedup(f"Suggest and learn, {name}, {kind}", ours, "pyAgrum", once)
        job = partial(wb.cross_validate, net, table, methods=["virtual"], objective=objective)
        ours = cpu_seconds(job, repeats=1, warm=False)
        yield speedup(f"10-fold cross-validation, {name}, {kind}", ours, "pyAgrum", in_folds)


def _search_speed() -> Iterator[Row]:
    """Arcs without a target, with the links that differ from the true network's."""
    alarm = published("alarm")
    table = sample(alarm, 10_000)

    def climb() -> list[tuple[str, ...]]:
        learner = gum.BNLearner(table)
        learner.useGreedyHillClimbing()
        learner.useScoreBIC()
        return [tuple(map(learner.nameFromId, arc)) for arc in learner.learnDAG().arcs()]

    def wrong(arcs: Any) -> int:
        return len({*map(frozenset, arcs)} ^ {*map(frozenset, alarm.arcs)})

    ours = cpu_seconds(lambda: wb.suggest_network(table))
    job = "alarm, 10,000 rows, no target"
    yield speedup(f"Suggest, {job}", ours, "pyAgrum hill climbing", cpu_seconds(climb))
    found = wrong(wb.suggest_network(table).arcs)
    yield Row(
        f"Links missed or added (46 are true), {job}", str(found), f"pyAgrum {wrong(climb())}"
    )
