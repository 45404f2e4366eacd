"""Further names for entities, borrowed from a third ontology that knows them."""

from collections import defaultdict

from workbench.matching.inventory import SYNONYM, Inventory, Name
from workbench.matching.names.normalising import read_name

_MOST_NAMESAKES = 3


def names_from(background: Inventory, side: Inventory) -> list[Name]:
    """The names of each background entity that shares a name with an entity of ``side``."""
    bearers: dict[frozenset[str], dict[int, float]] = defaultdict(dict)
    names: dict[int, list[Name]] = defaultdict(list)
    for name in sorted(background.names, key=lambda name: name.trust):
        bearers[frozenset(read_name(name.text).words)][name.entity] = name.trust
        names[name.entity].append(name)
    borrowed = []
    for own in side.names:
        words = frozenset(read_name(own.text).words)
        if words and len(namesakes := bearers.get(words, {})) <= _MOST_NAMESAKES:
            borrowed += [
                Name(own.entity, name.text, SYNONYM * own.trust * trust, "the background ontology")
                for entity, trust in namesakes.items()
                for name in names[entity]
            ]
    return borrowed
