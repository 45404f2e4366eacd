"""Filtered mean reciprocal rank of an embedding on a link-prediction data set."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.axioms.transe import Embedding, Vectors
from workbench.core.kernels import summing_kernel

Facts = NDArray[np.int32]


def load_splits(folder: Path) -> list[Facts]:
    """The training, validation and test facts, numbered alike."""
    parts = [
        pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", header=None, dtype=str)
        for name in ("train", "valid", "test")
    ]
    names = pd.concat(parts).to_numpy()
    facts = np.empty(names.shape, np.int32)
    facts[:, ::2] = pd.factorize(names[:, ::2].ravel())[0].reshape(-1, 2)
    facts[:, 1] = pd.factorize(names[:, 1])[0]
    return np.split(facts, np.cumsum([len(part) for part in parts[:2]]))


def filtered_mrr(embedding: Embedding, asked: Facts, known: Facts) -> float:
    """Rank each end of each asked fact among the entities that make no other known fact.

    Ties count against the embedding.
    """
    ranks = []
    for given, wanted in ((0, 2), (2, 0)):
        answers = pd.DataFrame(known).groupby([given, 1]).indices
        for fact in asked:
            shift = (wanted - 1) * embedding.relations[fact[1]]
            distances = _distances(embedding.entities, embedding.entities[fact[given]] + shift)
            own = distances[fact[wanted]]
            distances[known[answers[fact[given], fact[1]], wanted]] = np.inf
            ranks.append(1 + np.count_nonzero(distances <= own))
    return float(np.mean(1 / np.array(ranks)))


@summing_kernel
def _distances(entities: Vectors, point: Vectors) -> Vectors:
    distances = np.empty(len(entities), np.float32)
    for i in range(len(entities)):
        total = np.float32(0)
        for d in range(len(point)):
            total += abs(entities[i, d] - point[d])
        distances[i] = total
    return distances
