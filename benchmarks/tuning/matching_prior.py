"""Fit the matcher's prior to OAEI's references: ``python -m benchmarks.tuning.matching_prior``.

It prints the weights that ``workbench/matching/tuning.py`` holds. Anatomy has fifteen
times the Conference pairs' correspondences, so its candidates count for less.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.harness import DATA
from benchmarks.inputs.matching import Task
from workbench.matching.matcher import Matcher
from workbench.matching.tuning import FITTED

CONFERENCE = ("cmt", "conference", "confOf", "ekaw")
PAIRS = tuple(f"{a}-{b}" for a, b in combinations(CONFERENCE, 2))
ANATOMY = "anatomy"

_ANATOMY_WEIGHT = 0.15


@cache
def task(name: str) -> Task:
    """Anatomy, or a Conference pair such as ``cmt-ekaw``."""
    if name == ANATOMY:
        paths = [f"anatomy/{file}.gz" for file in ("mouse.owl", "human.owl", "reference.rdf")]
    else:
        paths = [*(f"conference/{part}.owl" for part in name.split("-")), f"conference/{name}.rdf"]
    source, target, reference = (DATA / "matching" / path for path in paths)
    return wb.load_ontology(source), wb.load_ontology(target), wb.load_alignment(reference)


@cache
def evidence(name: str) -> pd.DataFrame:
    """A task's candidates, with whether each is ``true``."""
    source, target, reference = task(name)
    matcher, truth = Matcher(source, target), reference.pairs()
    table = matcher.candidates.evidence({})
    pairs = zip(matcher.sides[0].iris[table.i], matcher.sides[1].iris[table.j], strict=True)
    return table.assign(true=[pair in truth for pair in pairs], task=name)


def fit(names: Iterable[str]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    table = pd.concat(map(evidence, names))
    measures = [measure for measure in FITTED if measure != "base"]
    model = LogisticRegression(C=3, solver="newton-cholesky").fit(
        table[measures], table.true, np.where(table.task == ANATOMY, _ANATOMY_WEIGHT, 1)
    )
    weights = np.r_[model.intercept_, model.coef_[0]].round(1).tolist()
    return dict(zip(["base", *measures], weights, strict=True))


if __name__ == "__main__":
    print(fit([*PAIRS, ANATOMY]))
