"""Influence diagrams, beside pyAgrum's Shafer-Shenoy solver."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyagrum.influence_diagram as gum

import workbench as wb
from benchmarks.bench_decisions.diagrams import treatments
from benchmarks.harness import DATA, Row, cpu_seconds, speedup

_CALLS = 20


def run() -> Iterator[Row]:
    shared = {
        name: wb.load_network(DATA / "decisions" / name)
        for name in ("OilWildcatter.xml", "ClemenFigure04.12.xml", "car_buyer.net")
    }
    for name, diagram in {**shared, "five rounds of treatment": treatments(5)}.items():
        yield from _compared(name, diagram)


def _compared(name: str, diagram: wb.Network) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        wb.save_network(diagram, path := Path(folder, "diagram.bifxml"))
        theirs = gum.loadID(str(path))
    order = list(wb.decide(diagram).policies)

    def peer() -> float:
        inference = gum.ShaferShenoyLIMIDInference(theirs)
        inference.addNoForgettingAssumption(order)
        inference.makeInference()
        return inference.MEU()["mean"]

    assert abs(peer() - wb.decide(diagram).expected_utility) < 1e-3, name
    their_time = cpu_seconds(lambda: [peer() for _ in range(_CALLS)], 5) / _CALLS
    fresh = [diagram.replace() for _ in range(6 * _CALLS)]
    jobs = {"first": lambda: wb.decide(fresh.pop()), "again": lambda: wb.decide(diagram)}
    for when, job in jobs.items():
        ours = cpu_seconds(lambda: [job() for _ in range(_CALLS)], 5) / _CALLS  # noqa: B023
        yield speedup(f"Solve {name}, {when}", ours, "pyAgrum", their_time)
