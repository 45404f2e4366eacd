"""What the ontologies themselves say is broader or narrower than something of the other."""

from collections import defaultdict

import numpy as np

from workbench.core.sparse import Matrix, from_cells
from workbench.matching.inventory import Inventory
from workbench.matching.names.normalising import read_name
from workbench.matching.names.word_bags import Names
from workbench.ontology.terms import SKOS


def stated_narrower(here: Names, there: Names) -> Matrix:
    """Entity by entity: the first has a broad synonym that names the second, is named by a narrow
    synonym of the second, or is mapped to it in SKOS."""
    up = _named(here.listed.broader, there) + _mapped(here.listed, SKOS.broadMatch, there.listed)
    down = _named(there.listed.narrower, here) + _mapped(
        there.listed, SKOS.narrowMatch, here.listed
    )
    i, j = np.array(up + [pair[::-1] for pair in down], int).reshape(-1, 2).T
    return from_cells(i, j, (len(here.listed), len(there.listed)))


def _named(synonyms: list[tuple[int, str]], other: Names) -> list[tuple[int, int]]:
    owners = defaultdict(list)
    for entity, text in synonyms:
        owners[frozenset(read_name(text).words)].append(entity)
    return [
        (entity, name.entity)
        for name, words in zip(other.rows, other.wordings, strict=True)
        if owners and not name.via
        for entity in owners.get(frozenset(words), ())
    ]


def _mapped(side: Inventory, predicate: str, other: Inventory) -> list[tuple[int, int]]:
    return [
        (side.position[s], other.position[o])
        for s, _, o in side.onto.triples(p=predicate)
        if s in side.position and o in other.position
    ]
