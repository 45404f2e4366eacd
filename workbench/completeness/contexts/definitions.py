"""What the definitions and comments of classes say, as far as it bears on other classes.

A definition tends to open with the wider class: "A viral disease that …".
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.completeness.ranking.shared_words import name_words, token_matrices
from workbench.core.sparse import Matrix, from_values, positions
from workbench.ontology.entities import literal_mask
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OBO, RDFS, SKOS, lexical

_DEFINING = OBO.IAO_0000115, SKOS.definition, RDFS.comment
_LETTERS = 400
"""Only so much of a text is read."""
_OPENING = 6
"""A mention that begins so many words into a text counts half."""


class Definitions(NamedTuple):
    """``words`` is class by word. ``mentions`` is class by class: up to 1, the earlier the more."""

    words: Matrix
    mentions: Matrix


@per_ontology
def definitions(onto: Ontology) -> Definitions:
    classes = class_hierarchy(onto)
    called: dict[tuple[str, ...], list[int]] = defaultdict(list)
    sizes: dict[str, set[int]] = defaultdict(set)
    for place, iri in enumerate(classes.iris):
        if name := name_words(label(onto, iri)):
            called[name].append(place)
            sizes[name[0]].add(len(name))
    said: list[list[str]] = [[] for _ in classes.iris]
    found = []
    for row, text in _texts(onto):
        words, end = name_words.__wrapped__(lexical(text)[:_LETTERS]), 0
        said[row] += words
        for at, word in enumerate(words):
            # Only the longest name counts, not the shorter ones within it.
            for size in sorted(sizes.get(word, ()), reverse=True):
                if end < at + size <= len(words) and (named := called.get(words[at : at + size])):
                    found += [(row, other, at) for other in named if other != row]
                    end = at + size
    rows, others, starts = np.array(found, int).reshape(-1, 3).T
    mentions = from_values(rows, others, (len(classes),) * 2, 1 / (1 + (starts / _OPENING) ** 2))
    return Definitions(token_matrices(said)[0], mentions)


def _texts(onto: Ontology) -> Iterator[tuple[int, str]]:
    """Each class's definitions, or failing those its comments. A text that several bear is an
    editor's note."""
    ids = class_hierarchy(onto).ids
    defined = np.zeros(len(ids), bool)
    for subjects, texts in map(onto.pairs, _DEFINING):
        rows = positions(ids, subjects)
        own = (rows >= 0) & literal_mask(onto)[texts] & (np.bincount(texts)[texts] == 1)
        own[own] = ~defined[rows[own]]
        defined[rows[own]] = True
        yield from zip(rows[own].tolist(), onto.terms[texts[own]], strict=True)
