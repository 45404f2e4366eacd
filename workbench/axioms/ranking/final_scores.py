"""The final scores: those from counts, joined with the verdict of each pattern's classifier."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import Pattern
from workbench.axioms.ranking.classifiers import LEAST_SAMPLES, Samples, classify
from workbench.axioms.ranking.features import AxiomVectors, count_features
from workbench.core.progress import Progress

EVIDENCE = ("both", "counts", "embeddings")

_TRIAL = ["pattern", "classifier", "accuracy", "auc", "chosen"]
_SAMPLES = ["samples", "positive", "negative", "unknown"]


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
        features = []
        if self.evidence != "embeddings":
            features.append(count_features(self.graph, pattern, found))
        if self.evidence != "counts":
            features.append(self._vectors.features(pattern, found))
        self.progress(0.9, f"Choosing a classifier for {pattern.name}")
        verdict = classify(found, np.hstack(features), samples, self.seed)
        self._trials += [
            (pattern.name, *trial, rank == 0, samples.source, *samples.sizes)
            for rank, trial in enumerate(verdict.trials)
        ]
        weight = 1 if self.evidence == "embeddings" else samples.weight
        return ((1 - weight) * found.score + weight * verdict.probabilities) * found.prior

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
    def _vectors(self) -> AxiomVectors:
        return AxiomVectors(
            self.graph, self.seed, lambda done, step: self.progress(0.9 * done, step)
        )
