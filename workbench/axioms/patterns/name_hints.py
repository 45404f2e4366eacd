"""What names suggest: a Blood Test is a Test, and the values of hasAtom are Atoms."""

from collections import defaultdict

import numpy as np

from workbench.axioms.counting.graph import Graph
from workbench.core.sparse import Matrix
from workbench.core.words import pieces
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology

PARTLY, FULLY = 1, 2


def named_subclasses(graph: Graph) -> Matrix:
    """Class by class: ``PARTLY`` where the second's name occurs inside the first's, and ``FULLY``
    where it ends it, numbers aside."""
    names, classes = _names(graph.onto)[0], defaultdict(list)
    for d, name in enumerate(names):
        classes[name].append(d)
    found = {}
    for c, name in enumerate(names):
        last = max((i for i, word in enumerate(name) if not word.isdigit()), default=0)
        for start in range(len(name)):
            for stop in range(start + 1, len(name) + (start > 0)):
                for d in classes.get(name[start:stop], ()):
                    found[c, d] = FULLY if stop > last else PARTLY
    return _matrix(found, graph.above.shape)


def named_ranges(graph: Graph) -> Matrix:
    """Property by class: ``FULLY`` where the class's name ends the property's, and ``PARTLY``
    where only their last words agree."""
    by_last_word = defaultdict(list)
    for c, name in enumerate(_names(graph.onto)[0]):
        by_last_word[name[-1:]].append((c, name))
    found = {
        (r, c): FULLY if name[-len(class_name) :] == class_name else PARTLY
        for r, name in enumerate(_names(graph.onto)[1])
        for c, class_name in by_last_word[name[-1:]]
        if name and not name[-1].isdigit()
    }
    return _matrix(found, (len(graph.properties), len(graph.classes)))


@per_ontology
def _names(onto: Ontology) -> tuple[list[tuple[str, ...]], ...]:
    """The words of each class's label, and of each property's.

    Plurals stay as they are, since a Sports Team is no Sport.
    """
    return tuple(
        [tuple(map(str.casefold, pieces(label(onto, iri)))) for iri in hierarchy.iris]
        for hierarchy in (class_hierarchy(onto), property_hierarchy(onto))
    )


def _matrix(found: dict[tuple[int, int], int], shape: tuple[int, int]) -> Matrix:
    rows, columns = np.array(list(found), int).reshape(-1, 2).T
    return Matrix((np.array(list(found.values()), int), (rows, columns)), shape)
