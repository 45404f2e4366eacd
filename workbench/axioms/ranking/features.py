"""What a classifier sees of a candidate: features from the embedding, and from counts."""

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import SLOTS
from workbench.axioms.patterns.catalogue import Pattern
from workbench.axioms.ranking.transe import train_transe
from workbench.core.progress import Progress
from workbench.core.sparse import Matrix, Numbers, entries, ratio, values_at, widths

_STEPS, _LEAST_EPOCHS, _MOST_EPOCHS = 800_000, 2, 100
_KINSHIP = [
    "hint",
    "head_word",
    "named",
    "implied",
    "siblings",
    "alike",
    "together",
    "together_back",
    "stated_ratio",
    "size",
    "stated_size",
    "other_subclasses",
]


class AxiomVectors:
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
        self._relations = embedding.relations
        self._class_sums = graph.members.astype(np.float32) @ embedding.entities[: graph.size]
        self._classes = _means(self._class_sums, graph.members)
        ends = graph.ends.astype(np.float32) @ embedding.entities[: graph.size]
        self._subjects, self._objects = np.split(_means(ends, graph.ends), 2)

    def features(self, pattern: Pattern, found: pd.DataFrame) -> Numbers:
        """How the vectors of an axiom's two sides relate, from a view or two."""
        features = []
        for left, right in self._views(pattern.name, *(found[slot].to_numpy() for slot in SLOTS)):
            lengths = [np.linalg.norm(side, axis=1) for side in (left, right, left - right)]
            product = (left * right).sum(axis=1)
            features += [
                *lengths,
                ratio(product, lengths[0] * lengths[1]),
                ratio(product, lengths[1] ** 2),
            ]
        return np.column_stack(features)

    def _views(
        self, pattern: str, a: Numbers, b: Numbers, c: Numbers, d: Numbers
    ) -> list[tuple[Numbers, Numbers]]:
        """∃r.C lies one step of r before the centre of C, and an intersection between its parts."""
        kind, role, start, end = self._classes, self._relations, self._subjects, self._objects
        match pattern:
            case "P1" | "P2":
                return [(kind[a], self._without(b, a))]
            case "P3" | "P4":
                return [(role[a], role[b]), (start[a], start[b]), (end[a], end[b])]
            case "P5" | "P6":
                return [((start if pattern == "P5" else end)[a], kind[b])]
            case "P7":
                return [(role[a] + role[b], role[c]), (start[a], start[c]), (end[b], end[c])]
            case "P8":
                return [(kind[b] - role[a], kind[c]), (start[a], kind[c])]
            case "P9":
                return [(kind[a], (kind[b] + kind[c]) / 2), (kind[b], kind[c])]
            case "P10":
                return [(kind[a], (kind[b] + kind[d] - role[c]) / 2), (kind[a], start[c])]
            case "P11":
                return [(kind[a], kind[d] - role[b] - role[c]), (kind[a], start[b])]
        return [(role[a], -role[b]), (start[a], end[b]), (end[a], start[b])]

    def _without(self, whole: Numbers, part: Numbers) -> Numbers:
        """A class's centre without a known subclass, whose presence would give the link away."""
        graph, sums = self.graph, self._class_sums
        linked = values_at(graph.above, part, whole)
        rest = graph.class_sizes[whole] - linked * graph.class_sizes[part]
        return ratio(sums[whole] - linked[:, None] * sums[part], rest[:, None])


def _means(sums: Numbers, groups: Matrix) -> Numbers:
    return ratio(sums, widths(groups)[:, None])


def count_features(graph: Graph, pattern: Pattern, found: pd.DataFrame) -> Numbers:
    """For P1, only what a stated link leaves unchanged: its confidence is 1 by inheritance."""
    if pattern.name == "P1":
        return found[_KINSHIP].to_numpy(float)
    support = found.support
    return np.column_stack(
        [
            found.score,
            found.lag,
            *(ratio(support, found[whole]) for whole in ("body", "head", "pca_body")),
            *(np.log1p(found[count]) for count in ("support", "head")),
            found.baseline,
            *(_end_features(graph, pattern, found) if pattern.kinds == "pc" else ()),
        ]
    )


def _end_features(graph: Graph, pattern: Pattern, found: pd.DataFrame) -> list[Numbers]:
    """How general the class is, and how often *other* domains and ranges name it or its kin."""
    own = graph.end_rows(pattern.name == "P6")[found.a]
    declared, above = graph.declared_ends, graph.above
    uses = [
        kin.sum(axis=0)[found.b] - values_at(kin, own, found.b)
        for kin in (declared, declared @ above, declared @ above.T)
    ]
    return [
        found.refuted,
        found.named,
        widths(above)[found.b],
        np.log1p(above.sum(axis=0)[found.b]),
        *np.log1p([uses[0], uses[1] - uses[0], uses[2] - uses[0]]),
    ]
