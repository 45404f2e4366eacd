"""Generated pairs of ontologies with a known alignment, far from the OAEI's domains."""

import random
from collections.abc import Callable
from itertools import accumulate

from workbench.matching.alignment import Alignment
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, SKOS, Triple, literal

Task = tuple[Ontology, Ontology, Alignment]

_SIDES = "http://example.org/left#", "http://example.org/right#"


def _vocabulary(chance: random.Random, size: int) -> Callable[[], str]:
    """Draws invented words with Zipf's frequencies."""
    syllables = [c + v + end for c in "bdfglmnprstv" for v in "aeiou" for end in ("", "n", "l")]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(size)]
    totals = list(accumulate(1 / (rank + 10) for rank in range(size)))
    return lambda: chance.choices(words, cum_weights=totals)[0]


def _misspelt(chance: random.Random, word: str) -> str:
    place = chance.randrange(len(word))
    return word[:place] + chance.choice("aeiorst") + word[place + 1 :]


def _task(sides: list[list[Triple]], present: list[dict[int, str]]) -> Task:
    source, target = (Ontology.from_triples(triples) for triples in sides)
    shared = sorted(present[0].keys() & present[1].keys())
    return source, target, Alignment((present[0][item], present[1][item]) for item in shared)


def hierarchies(size: int, *, skos: bool = False, seed: int = 0) -> Task:
    """Two trees of ``size`` classes that share four in five. On the right, a third of the names
    are misspelt, reordered, lengthened or replaced. Some siblings are disjoint."""
    chance = random.Random(seed)
    word, count = _vocabulary(chance, size // 2 + 50), size * 6 // 5
    parents = [chance.randrange(item // 8, item // 4 + 1) for item in range(count)]
    names: list[list[str]] = []
    for item, parent in enumerate(parents):
        head = names[parent][-1] if item and chance.random() < 0.5 else word()
        names.append([*(word() for _ in range(chance.randint(1, 3))), head])
    changes: list[Callable[[list[str]], list[str]]] = [
        lambda name: [_misspelt(chance, name[0]), *name[1:]],
        lambda name: [name[-1], "of", *name[:-1]],
        lambda name: [word(), *name],
        lambda name: [word(), *name[1:]],
    ]
    kind, under, label = (
        (SKOS.Concept, SKOS.broader, SKOS.prefLabel)
        if skos
        else (OWL.Class, RDFS.subClassOf, RDFS.label)
    )
    sides, present = [], []
    for side, base in enumerate(_SIDES):
        kept = [item for item in range(count) if item % 6 != 1 + side]
        iris = {
            item: f"{base}N{code:07}"
            for item, code in zip(kept, chance.sample(kept, len(kept)), strict=True)
        }
        triples: list[Triple] = []
        last_child: dict[int, str] = {}
        for item, iri in iris.items():
            changed = side and chance.random() < 1 / 3
            name = chance.choice(changes)(names[item]) if changed else names[item]
            triples += [(iri, RDF.type, kind), (iri, label, literal(" ".join(name)))]
            parent = parents[item]
            while parent not in iris:
                parent = parents[parent]
            if item:
                triples.append((iri, under, iris[parent]))
                if parent in last_child and not skos and chance.random() < 0.1:
                    triples.append((iri, OWL.disjointWith, last_child[parent]))
                last_child[parent] = iri
        sides.append(triples)
        present.append(iris)
    return _task(sides, present)


def records(size: int, *, seed: int = 0) -> Task:
    """Two registers of ``size`` people without labels, of whom half are in both. On the right the
    properties have other names, and a value in five is misspelt or missing."""
    chance = random.Random(seed)
    word, count = _vocabulary(chance, 3_000), size * 3 // 2
    people = [
        [
            word(),
            word(),
            f"{chance.randint(1, 99)} {word()} road",
            word(),
            str(chance.randrange(10**7, 10**8)),
        ]
        for _ in range(count)
    ]
    sides, present = [], []
    for side, base in enumerate(_SIDES):
        kept = range(side * (count - size), side * (count - size) + size)
        iris = {item: f"{base}{chance.getrandbits(64):016x}" for item in kept}
        fields = [base + word() for _ in people[0]]
        triples = [(iri, RDF.type, f"{base}Person") for iri in iris.values()]
        for item, iri in iris.items():
            for field, value in zip(fields, people[item], strict=True):
                fault = chance.random() if side else 1
                if fault > 0.1:
                    triples.append(
                        (iri, field, literal(value if fault > 0.2 else _misspelt(chance, value)))
                    )
        sides.append(triples)
        present.append(iris)
    return _task(sides, present)
