"""Matching: quality on OAEI's Conference and Anatomy tracks, time and memory.

F1 is micro-averaged, with the default settings unless a row names another. The prior was fitted
on these tracks, so the held-out rows fit it again without every pair that involves one Conference
ontology, or without a whole track. They hold out the weights, not the choice of evidence. A
simulated reviewer answers the top question from the reference, twenty times a pair. Time and
memory are those of a new process that imports, loads and matches. LogMap 4.0 and AML are Java
programs that no package registry serves: their figures were recorded beforehand, LogMap's on the
same kind of machine. Other inputs are described in ``inputs/matching.py`` and ``splits.py``.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.harness import DATA, Row, Usage, cpu_seconds, duration, in_new_process
from benchmarks.inputs.matching import hierarchies, records
from benchmarks.tuning import matching_places
from benchmarks.tuning.matching_prior import (
    ANATOMY,
    CONFERENCE,
    PAIRS,
    SPLITS,
    TASKS,
    evidence,
    fit,
    halves,
    task,
)
from workbench.core.statistics import calibration
from workbench.matching.alignment import Alignment, claims_of, pairs_of
from workbench.matching.evaluation import evaluate_alignment
from workbench.matching.inventory import inventory
from workbench.matching.narrower.choice import Weights, best_places
from workbench.matching.solvers.solution import METHODS, Settings, solve

WORDNET = Path("/usr/share/wordnet")
_LOGMAP_SECONDS = 8.1


def _f1(results: Iterable[tuple[Alignment, Alignment]]) -> float:
    counts: Counter[str] = Counter()
    for found, reference in results:
        counts.update(evaluate_alignment(found, reference).table.outcome)
    return 2 * counts["correct"] / (counts.total() + counts["correct"])


def _score(names: Iterable[str], matching: Callable[[str], Alignment]) -> float:
    return _f1((matching(name), task(name)[2]) for name in names)


def _plain(**options: Any) -> Callable[[str], Alignment]:
    return lambda name: wb.match(*task(name)[:2], **options)


def _reviewed(name: str) -> Alignment:
    source, target, reference = task(name)
    matching, truth = wb.match(source, target), reference.pairs()
    for _ in range(20):
        left, right = matching.questions(1).loc[0, ["source", "target"]]
        matching = matching.answer(left, right, (left, right) in truth)
    return matching


def _held_out(names: list[str]) -> Iterator[tuple[Alignment, Alignment]]:
    weights = fit(name for name in TASKS if name not in names)
    for name in names:
        source, target, reference = task(name)
        sides = inventory(source), inventory(target)
        solution = solve(sides, evidence(name), Settings(), weights)
        chosen = solution.evidence[solution.chosen]
        yield (
            Alignment(zip(sides[0].iris[chosen.i], sides[1].iris[chosen.j], strict=True)),
            reference,
        )


def _quality(job: str, f1: float, peer: str = "", least: float | None = None) -> Row:
    return Row(
        job, f"{f1:.3f}", peer, f"≥ {least}" if least else "", f1 >= least if least else None
    )


def _calibration() -> Iterator[Row]:
    """On other splits of the same five ontologies than the weights saw."""
    cases = [halves(name, 1) for name in SPLITS]
    found = [(wb.match(case.source, case.target).table, case.reference.pairs()) for case in cases]
    true = [pair in truth for table, truth in found for pair in pairs_of(table)]
    bands = calibration(true, pd.concat(table.probability for table, _ in found), 5)
    shown = (f"{band.predicted:.2f}: {band.observed:.2f}" for band in bands.itertuples())
    yield Row("Split ontologies, mean probability: share true", "; ".join(shown))


def _placed(name: str, seed: int, weights: Weights | None = None) -> tuple[int, int, int]:
    """The narrower rows whose truth is known: the nearest, the true, and all."""
    if weights:
        rows = best_places(matching_places.evidence(name, seed), Settings.threshold, weights)
        return rows.nearest.sum(), rows.true.sum(), len(rows)
    case = matching_places.case(name, seed)
    claims = claims_of(wb.match(case.source, case.target, subsumption=True).table)
    pairs = [(a, b) if sign == "<" else (b, a) for a, b, sign in claims if sign != "="]
    pairs = [(narrow, wide) for narrow, wide in pairs if narrow in case.above]
    nearest = sum(wide in case.nearest[narrow] for narrow, wide in pairs)
    return nearest, sum(wide in case.above[narrow] for narrow, wide in pairs), len(pairs)


def _narrower() -> Iterator[Row]:
    """Three draws of leaves that the fit did not see, though it saw others of Anatomy."""
    fit_places, cases = matching_places.fit, matching_places.CASES
    between_networks = "within", "covers", "kinds_within", "has_kinds"
    for job, weights in {
        "": None,
        ", fitted without Anatomy": fit_places(case for case in cases if case[0] != ANATOMY),
        ", without inference between networks": fit_places(cases, between_networks),
    }.items():
        counts = np.mean([_placed(ANATOMY, seed, weights) for seed in (10, 11, 12)], axis=0)
        nearest, true = counts[0] / matching_places.LEAVES, counts[1] / counts[2]
        target = (
            ("≥ 0.55, ≥ 0.85", bool(nearest >= 0.55 and true >= 0.85)) if not job else ("", None)
        )
        yield Row(
            f"Deleted leaves{job}: own parent, true", f"{nearest:.3f}, {true:.3f}", "", *target
        )
    for job, without in {"": (), ", without inference between networks": between_networks}.items():
        others = {name: [case for case in cases if case[0] != name] for name in SPLITS}
        counts = np.sum([_placed(n, 1, fit_places(others[n], without)) for n in SPLITS], axis=0)
        shown = f"{counts[0]:,}, {counts[1]:,} of {counts[2]:,}"
        yield Row(f"Narrower in split ontologies, leaving one out{job}: nearest, true", shown)


def match_files(source: str, target: str) -> int:
    return len(wb.match(wb.load_ontology(source), wb.load_ontology(target)))


def _anatomy_usage() -> Usage:
    paths = [str(DATA / "matching" / "anatomy" / f"{name}.owl.gz") for name in ("mouse", "human")]
    return sorted((in_new_process(match_files, *paths) for _ in range(3)), key=lambda u: u.cpu)[1]


def run() -> Iterator[Row]:
    conference = _score(PAIRS, _plain())
    yield _quality("Conference F1", conference, "LogMap 0.640, AML 0.749", 0.70)
    yield _quality("Anatomy F1", _score([ANATOMY], _plain()), "LogMap 0.880, AML 0.943", 0.925)
    for method, title in METHODS.items():
        scores = [_score(names, _plain(method=method)) for names in (PAIRS, [ANATOMY])]
        yield Row(f"{title}: Conference, Anatomy F1", ", ".join(f"{f1:.3f}" for f1 in scores))
    folds = [[pair for pair in PAIRS if name in pair.split("-")] for name in CONFERENCE]
    results = (result for fold in folds for result in _held_out(fold))
    yield _quality("Conference F1, leaving one ontology out", _f1(results), least=0.74)
    yield _quality("Conference F1, fitted without Conference", _f1(_held_out(list(PAIRS))))
    yield _quality("Anatomy F1, fitted without Anatomy", _f1(_held_out([ANATOMY])))
    results = (result for name in SPLITS for result in _held_out([name]))
    yield _quality("Split ontologies F1, leaving one out", _f1(results))
    yield from _calibration()
    yield from _narrower()
    gain = _score(PAIRS, _reviewed) - conference
    yield _quality("Conference F1 added by twenty answers a pair", gain, least=0.12)
    for job, (source, target, reference) in {
        "Generated thesauri of 3,000 concepts, F1": hierarchies(3_000, skos=True),
        "Generated registers of 3,000 unlabelled people, F1": records(3_000),
    }.items():
        yield _quality(job, _f1([(wb.match(source, target), reference)]))
    usage = _anatomy_usage()
    peer = f"LogMap {duration(_LOGMAP_SECONDS)}"
    yield Row("Anatomy, whole process, CPU", duration(usage.cpu), peer, "≤ 4 s", usage.cpu <= 4)
    yield Row(
        "Anatomy, memory", f"{usage.megabytes:.0f} MB", "", "≤ 500 MB", usage.megabytes <= 500
    )
    matching = wb.match(*task(ANATOMY)[:2])
    left, right = matching.questions(1).loc[0, ["source", "target"]]
    seconds = cpu_seconds(lambda: matching.answer(left, right, True).questions())
    yield Row("Anatomy, from an answer to the next questions", duration(seconds))


def run_large() -> Iterator[Row]:
    extras = {
        "embeddings": find_spec("onnxruntime") is not None,
        "wordnet": WORDNET.is_dir() and WORDNET,
    }
    for name, value in extras.items():
        if value:
            matching = _plain(**{name: value})
            yield _quality(f"Conference F1 with {name}", _score(PAIRS, matching))
            yield _quality(f"Anatomy F1 with {name}", _score([ANATOMY], matching), least=0.91)
    with TemporaryDirectory() as folder:
        paths = [f"{folder}/{name}.ttl" for name in ("left", "right")]
        for onto, path in zip(hierarchies(50_000)[:2], paths, strict=True):
            wb.save_ontology(onto, path)
        usage = in_new_process(match_files, *paths)
    times = usage.cpu / _anatomy_usage().cpu
    shown = f"{duration(usage.cpu)} ({times:.1f} times Anatomy)"
    yield Row("50,000 classes a side, whole process, CPU", shown, "", "≤ 25 times", times <= 25)
    memory = usage.megabytes
    yield Row("50,000 classes a side, memory", f"{memory:,.0f} MB", "", "≤ 3 GB", memory <= 3_000)
