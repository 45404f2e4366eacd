"""Seeded graphs for axiom learning: one with a planted axiom, and one of any size."""

import numpy as np
from numpy.typing import NDArray

from workbench.ontology.store import Ontology, from_ids
from workbench.ontology.terms import RDF, RDFS, Namespace

GEN = Namespace("http://example.org/generated#")
PLANTED = {
    "P1": "C D",
    "P2": "C D",
    "P3": "s r",
    "P4": "r s",
    "P5": "r C",
    "P6": "r C",
    "P7": "r s t",
    "P8": "r C D",
    "P9": "C D E",
    "P10": "C D r E",
    "P11": "C r s D",
    "P12": "r s",
}
Cells = NDArray[np.bool_]


def planted_graph(pattern: str, seed: int, missing: float = 0.2, size: int = 400) -> Ontology:
    """Random classes and links, bent until ``PLANTED[pattern]`` holds, then thinned at random."""
    random = np.random.default_rng(seed)
    kinds = {name: random.random(size) < random.uniform(0.2, 0.4) for name in "ABCDEFG"}
    links = {name: random.random((size, size)) < 1.2 / size for name in "pqrst"}

    def point(role: str, subjects: Cells, objects: Cells) -> Cells:
        """Link each subject to one of the objects, and give the objects that were hit."""
        targets = random.choice(np.flatnonzero(objects), subjects.sum())
        links[role][subjects, targets] = True
        return np.isin(np.arange(size), targets)

    c, d, e, r, s = kinds["C"], kinds["D"], kinds["E"], links["r"], links["s"]
    if pattern == "P11":
        point("s", point("r", c, np.ones(size, bool)), d)
    table, name, value = {
        "P1": (kinds, "D", c | d),
        "P2": (kinds, "D", c),
        "P3": (links, "r", r | s),
        "P4": (links, "r", s),
        "P5": (links, "r", r & c[:, None]),
        "P6": (links, "r", r & c),
        "P7": (links, "t", links["t"] | (r.astype(np.float32) @ s > 0)),
        "P8": (kinds, "D", d | r @ c),
        "P9": (kinds, "C", d & e),
        "P10": (kinds, "C", d & (r @ e)),
        "P11": (kinds, "C", c),
        "P12": (links, "r", s.T),
    }[pattern]
    table[name] = value
    facts = [(f"x{i}", RDF.type, k) for k, inside in kinds.items() for i in np.flatnonzero(inside)]
    facts += [
        (f"x{i}", GEN[p], f"x{j}") for p, pairs in links.items() for i, j in np.argwhere(pairs)
    ]
    kept = (fact for fact in facts if random.random() >= missing)
    return Ontology.from_triples((GEN[x], p, GEN[y]) for x, p, y in kept)


def skewed_graph(
    facts: int, entities: int, relations: int, classes: int, seed: int = 0
) -> Ontology:
    """A graph shaped like DBpedia: ``facts`` distinct links, and a type for nine entities in ten.

    The classes form a random tree. Class sizes, relation sizes and degrees follow power laws. A
    relation joins the members of one branch to those of another, with 3% of stray objects; of
    every ten relations, one partly repeats its predecessor and one partly reverses it.
    """
    random = np.random.default_rng(seed)
    parent = (np.arange(classes) * random.random(classes) ** 2 / 2).astype(int)
    lineages: list[tuple[int, ...]] = [(0,)]
    for kind in range(1, classes):
        lineages.append((*lineages[parent[kind]], kind))
    # In depth-first order, the members of every branch are one run of entities.
    order = np.array(sorted(range(classes), key=lineages.__getitem__))
    own = random.multinomial(entities, random.permutation(_power_law(classes, 0.9)))
    start, reach = np.empty(classes, int), own.copy()
    start[order] = np.cumsum(own[order]) - own[order]
    for kind in range(classes - 1, 0, -1):
        reach[parent[kind]] += reach[kind]

    def draw(count: int, roomy: Cells, skew: float) -> NDArray[np.int64]:
        branch = random.choice(np.flatnonzero(roomy))
        ranks = (reach[branch] * random.random(count) ** skew).astype(np.int64)
        return start[branch] + (ranks * 7_919_993 + random.integers(entities)) % reach[branch]

    links: list[NDArray[np.int64]] = []
    for relation, count in enumerate(random.multinomial(facts, _power_law(relations, 1))):
        roomy, many = reach >= min(count / 2, entities / 2), 2 * count
        subjects, objects = (
            draw(many, roomy, 1.5),
            draw(many, reach >= min(count, entities) / 20, 4),
        )
        stray = random.random(many) < 0.03
        objects[stray] = random.integers(entities, size=stray.sum())
        if relation % 5 == 4:
            copied = np.divmod(links[-1][: int(0.8 * count)], entities)
            subjects[: len(copied[0])], objects[: len(copied[0])] = copied[
                :: 1 - 2 * (relation % 2)
            ]
        pairs = subjects * entities + objects
        links.append(pairs[np.sort(np.unique(pairs, return_index=True)[1])][:count])
    typed = np.flatnonzero(random.random(entities) < 0.9)
    first_class, is_a = entities + relations, entities + relations + classes
    subjects, objects = np.divmod(np.concatenate(links), entities)
    sizes = [*map(len, links), len(typed), classes - 1]
    terms = [f"{GEN}e{number}" for number in range(entities)]
    terms += [f"{GEN}r{number}" for number in range(relations)]
    terms += [f"{GEN}C{number}" for number in range(classes)]
    return from_ids(
        [*terms, RDF.type, RDFS.subClassOf],
        np.concatenate([subjects, typed, first_class + np.arange(1, classes)]),
        np.repeat([*range(entities, first_class), is_a, is_a + 1], sizes),
        np.concatenate(
            [objects, first_class + np.repeat(order, own[order])[typed], first_class + parent[1:]]
        ),
    )


def _power_law(count: int, exponent: float) -> NDArray[np.float64]:
    weights = np.arange(1, count + 1) ** -float(exponent)
    return weights / weights.sum()
