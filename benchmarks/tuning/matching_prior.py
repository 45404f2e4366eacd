"""Fit the matcher's prior to known alignments: ``python -m benchmarks.tuning.matching_prior``.

It prints the weights that ``workbench/matching/tuning.py`` holds. Anatomy and the split ontologies
have far more correspondences than the Conference pairs, so their candidates count for less.
Candidates that the ontologies show to be a kind and its family are left out.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.harness import DATA
from benchmarks.inputs.matching import Task
from benchmarks.inputs.splits import Case, split
from workbench.matching.matcher import Matcher
from workbench.matching.tuning import FITTED

CONFERENCE = ("cmt", "conference", "confOf", "ekaw")
PAIRS = tuple(f"{a}-{b}" for a, b in combinations(CONFERENCE, 2))
ANATOMY = "anatomy"

SPLITS = {
    "diseases": "obo/DO_infectious_disease_slim.obo.gz",
    "units": "ontologies/crisp/uo.obo",
    "pizza": "ontologies/crisp/pizza.owl",
    "wine": "ontologies/crisp/wine.owl",
    "dbpedia": "graphs/dbpedia-ontology/dbpedia_2016-10.owl.gz",
}
TASKS = (*PAIRS, ANATOMY, *SPLITS)

_KINDS = ["implied", "one_of_several", "marked", "divided", "scoped"]
_WEIGHTS = {ANATOMY: 0.15} | dict.fromkeys(SPLITS, 0.1)


@cache
def halves(name: str, seed: int = 0) -> Case:
    return split(wb.load_ontology(DATA / SPLITS[name]), seed)


@cache
def task(name: str) -> Task:
    """Anatomy, or a Conference pair such as ``cmt-ekaw``."""
    if name in SPLITS:
        made = halves(name)
        return made.source, made.target, made.reference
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
    table = table[table[_KINDS].sum(axis=1) == 0]
    measures = [measure for measure in FITTED if measure != "base"]
    model = LogisticRegression(C=3, solver="newton-cholesky").fit(
        table[measures], table.true, table.task.map(_WEIGHTS).fillna(1)
    )
    weights = np.r_[model.intercept_, model.coef_[0]].round(1).tolist()
    return dict(zip(["base", *measures], weights, strict=True))


if __name__ == "__main__":
    print(fit(TASKS))
