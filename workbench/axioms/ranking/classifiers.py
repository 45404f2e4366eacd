"""The final scores: those from counts, joined with the verdict of a classifier for each pattern."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from scipy.special import expit

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.transe import Centres
from workbench.axioms.tuning import TUNING
from workbench.core.progress import Progress
from workbench.core.sparse import Numbers, ratio

Evidence = Literal["both", "counts", "embeddings"]
EVIDENCE = get_args(Evidence)

LEAST_SAMPLES = 10
"""Of each sign, for a classifier to be trained."""

_MOST_SAMPLES = 300
_FOLDS = 3
_TRIAL = ["pattern", "classifier", "accuracy", "auc", "chosen"]
_SAMPLES = ["samples", "positive", "negative", "unknown"]


@dataclass(frozen=True)
class Samples:
    """The labels of the positive and negative rows. The ``unknown`` others are to be judged."""

    positive: Numbers
    negative: Numbers
    unknown: int
    source: str
    weight: float
    """The share of the final score that a classifier trained on them gets."""

    @property
    def enough(self) -> bool:
        return min(len(self.positive), len(self.negative)) >= LEAST_SAMPLES

    @property
    def sizes(self) -> tuple[int, int, int]:
        return len(self.positive), len(self.negative), self.unknown

    def with_proposals(self, found: pd.DataFrame) -> pd.DataFrame:
        """The only rows that the classifier needs."""
        return found[found.chosen | found.index.isin([*self.positive, *self.negative])]


def draw_samples(found: pd.DataFrame, seed: int) -> Samples:
    """Label by the existing axioms where they are enough; else add the clear cases by counts."""
    usable, known, against = (found[name].to_numpy() for name in ("usable", "known", "against"))
    random = np.random.default_rng(seed)

    def drawn(positive: Numbers, negative: Numbers, source: str, weight: float) -> Samples:
        rows = (np.flatnonzero(mask & usable) for mask in (positive, negative & ~positive))
        yes, no = (random.permutation(labelled)[:_MOST_SAMPLES] for labelled in rows)
        return Samples(yes, no, int(np.sum(~positive & ~negative)), source, weight)

    if (samples := drawn(known, against, "existing axioms", TUNING.taught_by_axioms)).enough:
        return samples
    sure, doubtful = found.score.to_numpy() >= TUNING.sure, found.score.to_numpy() < TUNING.doubtful
    return drawn(known | sure & ~against, against | doubtful, "statistics", TUNING.taught_by_counts)


def _classify(
    found: pd.DataFrame, features: Numbers, samples: Samples, seed: int
) -> tuple[Numbers, list[tuple[str, float, float]]]:
    """The best classifier's probability for each row, and every classifier's accuracy and AUC.

    Axioms about one term share a fold, and no sample is judged by a model that saw it.
    """
    from sklearn import config_context
    from sklearn.metrics import roc_auc_score

    rows = found.index.get_indexer(np.concatenate([samples.positive, samples.negative]))
    truth = np.arange(len(rows)) < len(samples.positive)
    features = (features - features[rows].mean(axis=0)) / (features[rows].std(axis=0) + 1e-9)
    folds = _folds(found.a.to_numpy()[rows], truth, seed)
    results = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for name in _models(seed):
            held_out, models = np.empty(len(rows)), []
            for fold in range(_FOLDS):
                seen = folds != fold
                models.append(_models(seed)[name].fit(features[rows[seen]], truth[seen]))
                held_out[~seen] = _probabilities(models[-1], features[rows[~seen]])
            accuracy = float(np.mean((held_out > 0.5) == truth))
            results.append((name, accuracy, roc_auc_score(truth, held_out), held_out, models))
        results.sort(key=lambda result: -result[2])
        held_out, models = results[0][3:]
        probabilities = np.mean([_probabilities(model, features) for model in models], axis=0)
    probabilities[rows] = held_out
    return probabilities, [result[:3] for result in results]


def _folds(groups: Numbers, truth: Numbers, seed: int) -> Numbers:
    """By group; row by row when the groups are too few to give each fold both signs."""
    distinct, group = np.unique(groups, return_inverse=True)
    folds = np.random.default_rng(seed).permutation(len(distinct))[group] % _FOLDS
    if len(np.unique(folds * 2 + truth)) < 2 * _FOLDS:
        return np.arange(len(truth)) % _FOLDS
    return folds


def _models(seed: int) -> dict[str, Any]:
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    return {
        "gradient boosting": GradientBoostingClassifier(
            n_estimators=30,
            learning_rate=0.15,
            min_samples_leaf=3,
            max_features="sqrt",
            random_state=seed,
        ),
        "SVM": SVC(),
        "decision tree": DecisionTreeClassifier(max_depth=4, min_samples_leaf=4, random_state=seed),
        "nearest neighbours": KNeighborsClassifier(5, weights="distance", algorithm="kd_tree"),
    }


def _probabilities(model: Any, features: Numbers) -> Numbers:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)[:, 1]
    return expit(2 * model.decision_function(features))


class Ranking:
    """Scores pattern after pattern and keeps the record. The embedding is made when first used."""

    def __init__(self, graph: Graph, evidence: str, seed: int, progress: Progress) -> None:
        self.graph, self.evidence, self.seed, self.progress = graph, evidence, seed, progress
        self._trials: list[tuple[object, ...]] = []
        self._by_counts: list[str] = []

    def scores(self, pattern: Pattern, found: pd.DataFrame, samples: Samples) -> pd.Series:
        if not samples.enough:
            self._by_counts.append(pattern.name)
            return found.score * found.prior
        features = pattern.features(self.graph, found) if self.evidence != "embeddings" else []
        if self.evidence != "counts":
            terms = pattern.terms(found).to_numpy().T
            for left, right in pattern.views(self._centres, *terms):
                features += _compared(left, right)
        self.progress(0.9, f"Choosing a classifier for {pattern.name}")
        probabilities, trials = _classify(found, np.column_stack(features), samples, self.seed)
        self._trials += [
            (pattern.name, *trial, rank == 0, samples.source, *samples.sizes)
            for rank, trial in enumerate(trials)
        ]
        weight = 1 if self.evidence == "embeddings" else samples.weight
        return ((1 - weight) * found.score + weight * probabilities) * found.prior

    @property
    def trials(self) -> pd.DataFrame:
        """A row for each classifier tried on each pattern."""
        return pd.DataFrame(self._trials, columns=[*_TRIAL, *_SAMPLES]).astype({"chosen": bool})

    @property
    def notes(self) -> list[str]:
        note = (
            f"Ranked by counts alone: {', '.join(self._by_counts)}. A classifier needs "
            f"{LEAST_SAMPLES} positive and {LEAST_SAMPLES} negative samples."
        )
        return [note] if self._by_counts else []

    @cached_property
    def _centres(self) -> Centres:
        return Centres(self.graph, self.seed, lambda done, step: self.progress(0.9 * done, step))


def _compared(left: Numbers, right: Numbers) -> list[Numbers]:
    """Row by row: the lengths, the distance, the cosine and the projection."""
    lengths = [np.linalg.norm(side, axis=1) for side in (left, right, left - right)]
    product = (left * right).sum(axis=1)
    return [*lengths, ratio(product, lengths[0] * lengths[1]), ratio(product, lengths[1] ** 2)]
