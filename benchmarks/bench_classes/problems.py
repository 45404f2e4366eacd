"""Public learning problems, and scoring a learner on them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

import workbench as wb
from benchmarks.harness import DATA

_AUNT_OR_UNCLE = "?x a :{} . ?x :married?/:hasSibling/:hasChild []"
_RELATIVES = {
    "Uncle": _AUNT_OR_UNCLE.format("Male"),
    "Aunt": _AUNT_OR_UNCLE.format("Female"),
    "Cousin": "?x :hasParent/:hasSibling/:hasChild []",
}


class Problem(NamedTuple):
    path: Path
    examples: np.ndarray
    positive: np.ndarray

    def folds(self, seed: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        splitter = StratifiedKFold(min(10, self.positive.sum()), shuffle=True, random_state=seed)
        return splitter.split(self.examples, self.positive)


class Score(NamedTuple):
    f1: float
    longest: int
    seconds: float


def problem(name: str) -> Problem:
    if name in _RELATIVES:
        onto = loaded(path := DATA / "graphs/family/kb.owl.gz")
        prefix = "PREFIX : <http://www.benchmark.org/family#> SELECT DISTINCT ?x"
        everyone = np.sort(wb.sparql(onto, f"{prefix} {{ ?x a :Person }}").x.to_numpy())
        inside = wb.sparql(onto, f"{prefix} {{ {_RELATIVES[name]} }}").x.to_numpy()
        return Problem(path, everyone, np.isin(everyone, inside))
    folder = DATA / "class-learning" / name
    yes, no = ((folder / f"{side}.txt").read_text().split() for side in ("pos", "neg"))
    path = (DATA / "graphs" / name if name == "mutagenesis" else folder) / "kb.owl.gz"
    return Problem(path, np.array(yes + no, object), np.arange(len(yes + no)) < len(yes))


@cache
def loaded(path: Path) -> wb.Ontology:
    return wb.load_ontology(path)


def cross_validated(task: Problem, seed: int = 0, folds: int = 5) -> Score:
    """The mean F1 and CPU time of the folds. Each loads the ontology anew: nothing is cached."""
    scores = []
    for seen, unseen in task.folds(seed):
        onto, examples, positive = (
            wb.load_ontology(task.path),
            task.examples[seen],
            task.positive[seen],
        )
        start = process_time()
        found = wb.learn_class(onto, examples[positive], examples[~positive], folds=folds)
        taken = found.degrees(task.examples[unseen]) >= 0.5
        seconds = process_time() - start
        scores.append((f1_score(task.positive[unseen], taken), found.table.length[0], seconds))
    f1, lengths, times = np.array(scores).T
    return Score(f1.mean(), int(lengths.max()), times.mean())
