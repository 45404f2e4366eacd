"""Fit the weights of narrower matches: ``python -m benchmarks.tuning.matching_places``.

It prints ``PLACING`` of ``workbench/matching/tuning.py``. The cases are the split ontologies, and
Anatomy less 200 human leaves, drawn with other seeds than the benchmark's.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.inputs.splits import Case, without_leaves
from benchmarks.tuning.matching_prior import ANATOMY, SPLITS, halves, task
from workbench.matching.matcher import Matcher
from workbench.matching.narrower.choice import Placer
from workbench.matching.tuning import PLACING
from workbench.matching.verdicts import links

LEAVES = 200
CASES = (*((ANATOMY, seed) for seed in (1, 2, 3)), *((name, 0) for name in SPLITS))


@cache
def case(name: str, seed: int) -> Case:
    return without_leaves(*task(name), LEAVES, seed) if name == ANATOMY else halves(name, seed)


@cache
def evidence(name: str, seed: int) -> pd.DataFrame:
    """The places of the classes whose truth is known: whether each is ``true``, and ``nearest``."""
    known = case(name, seed)
    matcher = Matcher(known.source, known.target)
    table = Placer(matcher.candidates).evidence(links(matcher.sides, matcher.align().table))
    ends = matcher.sides[0].iris[table.i], matcher.sides[1].iris[table.j]
    pairs = list(zip(*np.where(table.relation == "<", ends, ends[::-1]), strict=True))
    return table.assign(
        true=[wide in known.above.get(narrow, ()) for narrow, wide in pairs],
        nearest=[wide in known.nearest.get(narrow, ()) for narrow, wide in pairs],
    )[[narrow in known.above for narrow, _ in pairs]]


def fit(
    cases: Iterable[tuple[str, int]], without: Iterable[str] = ()
) -> dict[str, tuple[float, float]]:
    from sklearn.linear_model import LogisticRegression

    table = pd.concat(evidence(*one) for one in cases)
    measures = [measure for measure in PLACING if measure not in ("base", *without)]
    models = (
        LogisticRegression(solver="newton-cholesky").fit(
            table[measures].astype(float), table[truth]
        )
        for truth in ("nearest", "true")
    )
    weights = [np.r_[model.intercept_, model.coef_[0]].round(2).tolist() for model in models]
    return dict(zip(["base", *measures], zip(*weights, strict=True), strict=True))


if __name__ == "__main__":
    print(fit(CASES))
