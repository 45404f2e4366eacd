"""Keeping the arcs of a tree-augmented classifier that help it to predict.

A generative tree describes the columns well, but may count the same evidence twice. Each column
in turn may therefore change its extra parent, lose it or leave the classifier, if that clearly
lowers the leave-one-out log-loss of the target.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes
from workbench.bayes.structure.tuning import TUNING
from workbench.core.progress import heed

Forest = dict[int, int]
"""Each column's parent beside the target, or ``ROOT``."""
ROOT = -1


def prune(forest: Forest, gains: Floats, columns: Sequence[Floats], classes: Codes) -> Forest:
    """A better forest. Columns come best first; a link needs a positive entry in ``gains``."""
    width = classes.max() + 1
    rows = min(len(classes), max(1000, TUNING.pruning_cells // (width * len(columns))))
    sample = np.linspace(0, len(classes) - 1, rows).astype(int)
    columns, classes = [column[sample] for column in columns], classes[sample]
    truth = np.eye(width)[classes].T

    @cache
    def evidence(child: int, parent: int | None) -> Floats:
        if parent is None:
            return np.zeros(truth.shape)
        if parent == ROOT:
            return _held_out(columns[child], np.ones((rows, 1)), truth, 0.0)
        return _held_out(columns[child], columns[parent], truth, evidence(child, ROOT))

    forest = dict(forest)
    total = np.log(truth.sum(axis=1, keepdims=True) + 1) + sum(
        map(evidence, forest, forest.values())
    )
    for _ in range(TUNING.sweeps):
        before = dict(forest)
        for child in reversed(range(len(columns))):
            options = _options(child, forest, gains[:, child])
            rest = total - evidence(child, options[0])
            trials = np.stack([rest + evidence(child, option) for option in options])
            shifted = trials - trials.max(axis=1, keepdims=True)
            scores = (shifted * truth).sum(axis=1) - np.log(np.exp(shifted).sum(axis=1))
            changes = scores - scores[0]
            doubt = TUNING.pruning_errors * math.sqrt(rows) * changes.std(axis=1)
            best = int((changes.sum(axis=1) - doubt).argmax())
            total = trials[best]
            if (parent := options[best]) is None:
                forest.pop(child, None)
            else:
                forest[child] = parent
        if forest == before:
            break
    return forest


def _options(child: int, forest: Forest, gains: Floats) -> list[int | None]:
    """A column's present parent, then the others that it could have. None leaves it out."""
    if np.isposinf(gains).any():
        return [forest.get(child)]

    def is_free(parent: int) -> bool:
        while parent in forest and parent != child:
            parent = forest[parent]
        return parent == ROOT

    others = [
        int(p) for p in np.argsort(-gains)[: TUNING.other_parents] if gains[p] > 0 and is_free(p)
    ]
    leave = [] if child in forest.values() else [None]
    return list(dict.fromkeys([forest.get(child), ROOT, *others, *leave]))


def _held_out(child: Floats, parent: Floats, truth: Floats, otherwise: Floats | float) -> Floats:
    """log P(child | parent, class), classes by rows, each row scored without its own counts."""
    heed()
    known = child.any(axis=1) & parent.any(axis=1)
    own = truth[:, None, :] * (parent.T * known)
    counts = own @ child + 1
    hits = counts @ child.T - own * (child * child).sum(axis=1)
    chances = (hits / (counts.sum(axis=-1, keepdims=True) - own) * parent.T).sum(axis=1)
    return np.where(known, np.log(np.where(known, chances, 1)), otherwise)
