"""TransE (Bordes et al. 2013): vectors such that subject + relation lies near object.

Each fact competes with random corruptions of one of its ends under a softmax of negated L1
distances, and plain gradient descent with a falling rate does the rest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.axioms.counting.graph import Graph
from workbench.core.kernels import summing_kernel
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Numbers, entries, ratio, values_at, widths

Vectors = NDArray[np.float32]

_FACTS_A_CALL = 500_000
_NEGLIGIBLE = 0.005
_STEPS, _LEAST_EPOCHS, _MOST_EPOCHS = 800_000, 2, 100


class Embedding(NamedTuple):
    """A row for each entity and a row for each relation."""

    entities: Vectors
    relations: Vectors


class Centres:
    """TransE vectors for properties, and the centres of classes, subjects and objects.

    It is trained on links and asserted types alone, so no axiom of the ontology reaches it.
    """

    def __init__(self, graph: Graph, seed: int, progress: Progress) -> None:
        self.graph = graph
        who, kind, _ = entries(graph.stated)
        is_a = np.full(len(who), len(graph.properties))
        facts = np.empty((len(graph.subject) + len(who), 3), np.int32)
        facts[:, 0] = np.concatenate([graph.subject, who])
        facts[:, 1] = np.concatenate([graph.property, is_a])
        facts[:, 2] = np.concatenate([graph.object, graph.size + kind])
        embedding = train_transe(
            facts,
            graph.size + len(graph.classes),
            len(graph.properties) + 1,
            epochs=min(max(_STEPS // len(facts), _LEAST_EPOCHS), _MOST_EPOCHS),
            seed=seed,
            progress=progress,
        )
        self.properties = embedding.relations
        self._class_sums = graph.members.astype(np.float32) @ embedding.entities[: graph.size]
        self.classes = ratio(self._class_sums, graph.class_sizes[:, None])
        ends = graph.ends.astype(np.float32) @ embedding.entities[: graph.size]
        self.subjects, self.objects = np.split(ratio(ends, widths(graph.ends)[:, None]), 2)

    def without(self, whole: Numbers, part: Numbers) -> Numbers:
        """A class's centre without a known subclass, whose presence would give the link away."""
        graph, sums = self.graph, self._class_sums
        linked = values_at(graph.above, part, whole)
        rest = graph.class_sizes[whole] - linked * graph.class_sizes[part]
        return ratio(sums[whole] - linked[:, None] * sums[part], rest[:, None])


def train_transe(
    facts: NDArray[np.int32],
    entities: int,
    relations: int,
    *,
    dimensions: int = 32,
    epochs: int = 20,
    negatives: int = 4,
    rate: float = 0.03,
    seed: int = 0,
    progress: Progress = silent,
) -> Embedding:
    """Embed rows of (subject, relation, object) numbers. One seed always gives one result."""
    random = np.random.default_rng(seed)
    tables = [random.random((rows, dimensions), np.float32) for rows in (entities, relations)]
    for table in tables:
        table -= 0.5
        table *= 4 / dimensions
    done, total = 0, epochs * len(facts)
    for _ in range(epochs):
        order = random.permutation(len(facts))
        for start in range(0, len(facts), _FACTS_A_CALL):
            progress(done / total, "Embedding the graph")
            batch = facts[order[start : start + _FACTS_A_CALL]]
            rivals = random.integers(entities, size=(len(batch), negatives + 1), dtype=np.int32)
            ends = random.integers(2, size=len(batch), dtype=np.int32) * 2
            rates = rate * (1 - (done + np.arange(len(batch))) / total)
            _descend(tables[0], tables[1], batch, ends, rivals, rates.astype(np.float32))
            done += len(batch)
    return Embedding(*tables)


@summing_kernel
def _descend(
    entities: Vectors,
    relations: Vectors,
    facts: NDArray[np.int32],
    ends: NDArray[np.int32],
    rivals: NDArray[np.int32],
    rates: Vectors,
) -> None:
    """One step a fact. ``ends`` names the column to predict; its true value replaces rival 0."""
    size, choices = entities.shape[1], rivals.shape[1]
    guess, pull = np.empty(size, np.float32), np.empty(size, np.float32)
    weights = np.empty(choices, np.float32)
    for i in range(len(facts)):
        given, relation = facts[i, 2 - ends[i]], facts[i, 1]
        direction = np.float32(ends[i] - 1)
        rivals[i, 0] = facts[i, ends[i]]
        for d in range(size):
            guess[d] = entities[given, d] + direction * relations[relation, d]
            pull[d] = 0
        nearest = np.float32(np.inf)
        for j in range(choices):
            rival, distance = rivals[i, j], np.float32(0)
            for d in range(size):
                distance += abs(guess[d] - entities[rival, d])
            weights[j] = distance
            nearest = min(nearest, distance)
        total = np.float32(0)
        for j in range(choices):
            weights[j] = np.exp(nearest - weights[j])
            total += weights[j]
        for j in range(choices):
            slope = np.float32(j == 0) - weights[j] / total
            if abs(slope) > _NEGLIGIBLE:
                rival, step = rivals[i, j], slope * rates[i]
                for d in range(size):
                    move = step if guess[d] > entities[rival, d] else -step
                    entities[rival, d] += move
                    pull[d] += move
        for d in range(size):
            entities[given, d] -= pull[d]
            relations[relation, d] -= direction * pull[d]
