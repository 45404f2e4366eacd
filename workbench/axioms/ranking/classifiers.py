"""One classifier for each pattern, chosen by cross-validation on the samples at hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from workbench.core.sparse import Numbers

LEAST_SAMPLES = 10
"""Of each sign, for a classifier to be trained."""

_MOST_SAMPLES = 300
_SURE, _DOUBTFUL = 0.7, 0.3
_FOLDS = 3
_WEIGHTS = {"existing axioms": 0.65, "statistics": 0.15}


@dataclass(frozen=True)
class Samples:
    """The labels of the positive and negative rows. The ``unknown`` others are to be judged."""

    positive: Numbers
    negative: Numbers
    unknown: int
    source: str

    @property
    def enough(self) -> bool:
        return min(len(self.positive), len(self.negative)) >= LEAST_SAMPLES

    @property
    def sizes(self) -> tuple[int, int, int]:
        return len(self.positive), len(self.negative), self.unknown

    def with_proposals(self, found: pd.DataFrame) -> pd.DataFrame:
        """The only rows that the classifier needs."""
        return found[found.chosen | found.index.isin([*self.positive, *self.negative])]

    @property
    def weight(self) -> float:
        """The classifier's share of the score. Labels made from counts add little to counts."""
        return _WEIGHTS[self.source]


def draw_samples(found: pd.DataFrame, seed: int) -> Samples:
    """Label by the existing axioms where they are enough; else add the clear cases by counts."""
    usable, known, against = (found[name].to_numpy() for name in ("usable", "known", "against"))
    random = np.random.default_rng(seed)

    def drawn(positive: Numbers, negative: Numbers, source: str) -> Samples:
        rows = (np.flatnonzero(mask & usable) for mask in (positive, negative & ~positive))
        yes, no = (random.permutation(labelled)[:_MOST_SAMPLES] for labelled in rows)
        return Samples(yes, no, int(np.sum(~positive & ~negative)), source)

    if (samples := drawn(known, against, "existing axioms")).enough:
        return samples
    score = found.score.to_numpy()
    return drawn(known | (score >= _SURE) & ~against, against | (score < _DOUBTFUL), "statistics")


@dataclass(frozen=True)
class Verdict:
    """The best classifier's probability for each row, and every classifier's accuracy and AUC."""

    probabilities: Numbers
    trials: list[tuple[str, float, float]]


def classify(found: pd.DataFrame, features: Numbers, samples: Samples, seed: int) -> Verdict:
    """Axioms about one term share a fold, and no sample is judged by a model that saw it."""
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
    return Verdict(probabilities, [result[:3] for result in results])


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
