"""Pairs with a known alignment that are made from real ontologies, far from OAEI's domains."""

import random
from dataclasses import dataclass

from workbench.core.sparse import row
from workbench.core.words import split_name
from workbench.matching.alignment import Alignment
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS, inventory
from workbench.matching.tuning import Trust
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, SKOS, Triple, literal

_SIDES = "http://example.org/left#", "http://example.org/right#"


@dataclass(frozen=True)
class Case:
    """Two ontologies and their ``reference``. Some classes have no equal: ``above`` gives each
    all that is above it on the other side, and ``nearest`` the lowest of those."""

    source: Ontology
    target: Ontology
    reference: Alignment
    above: dict[str, set[str]]
    nearest: dict[str, set[str]]


def split(onto: Ontology, seed: int = 0) -> Case:
    """Each side keeps seven classes in ten, under new IRIs and with a share of their synonyms.

    On the right, a synonym often takes the label's place, a third of the labels are reworded, and
    a class in five moves up a level. No definition or other axiom is kept.
    """
    chance, listed, shape = random.Random(seed), inventory(onto), structure(onto)
    names: dict[int, list[str]] = {}
    for name in sorted(listed.names, key=lambda name: (-name.trust, name.text)):
        plain = name.language in ("", "en") and name.trust >= Trust.synonym
        if plain and listed.groups[name.entity] == CLASS:
            known, text = names.setdefault(name.entity, []), " ".join(split_name(name.text)).lower()
            known += [text] * (text not in known)
    up = {c: set(row(shape.ancestors, c).tolist()) & names.keys() - {c} for c in names}

    def lowest(classes: set[int]) -> set[int]:
        return classes - {above for c in classes for above in up[c]}

    iris = [
        {c: f"{base}N{chance.randrange(10**9):09}" for c in names if chance.random() < 0.7}
        for base in _SIDES
    ]
    sides = []
    for right, own in enumerate(iris):
        triples: list[Triple] = []
        for c, iri in own.items():
            label, *synonyms = names[c]
            parents = lowest(up[c] & own.keys())
            if right and synonyms and chance.random() < 0.6:
                label = synonyms.pop(chance.randrange(len(synonyms)))
            if right and chance.random() < 1 / 3:
                label = _reworded(chance, label, [names[above][0] for above in sorted(up[c])])
            if right and chance.random() < 0.2:
                parents = lowest(up[c] & own.keys() - parents)
            triples += [(iri, RDF.type, OWL.Class), (iri, RDFS.label, literal(label))]
            triples += [(iri, SKOS.altLabel, literal(s)) for s in synonyms if chance.random() < 0.4]
            triples += [(iri, RDFS.subClassOf, own[parent]) for parent in parents]
        sides.append(Ontology.from_triples(triples))
    above, nearest = {}, {}
    for own, other in (iris, iris[::-1]):
        for c, iri in own.items():
            higher = (up[c] | {c}) & other.keys()
            above[iri], nearest[iri] = ({other[x] for x in xs} for xs in (higher, lowest(higher)))
    reference = Alignment((iri, iris[1][c]) for c, iri in iris[0].items() if c in iris[1])
    return Case(sides[0], sides[1], reference, above, nearest)


def _reworded(chance: random.Random, label: str, higher: list[str]) -> str:
    """Misspelt, reordered, without a word that a class above has, with one, or with a new word."""
    words, context = label.split(), " ".join(higher).split()
    at = chance.randrange(len(words))
    implied = [word for word in words if word in context]
    choices = [
        [*words[:at], words[at][:-2] + words[at][-1:], *words[at + 1 :]],
        [words[-1], "of", *words[:-1]] if len(words) > 1 else words,
        [word for word in words if word not in implied[-1:]] or words,
        [*words, chance.choice(higher).split()[-1]] if higher else words,
        [*words[:at], words[at][::-1], *words[at + 1 :]],
    ]
    return " ".join(chance.choice(choices))


def without_leaves(
    source: Ontology, target: Ontology, reference: Alignment, count: int, seed: int = 0
) -> Case:
    """The target loses ``count`` matched leaves, and their twins are left to be placed."""
    listed, shape = inventory(target), structure(target)
    parents = shape.links["parent"]
    leaves = set(listed.iris[(parents.sum(axis=0) == 0) & (parents.sum(axis=1) > 0)])
    pairs = sorted(reference.pairs())
    gone = set(random.Random(seed).sample(sorted(leaves & {b for _, b in pairs}), count))
    links = {s for s, _, o in target.triples(p=OWL.someValuesFrom) if o in gone} | gone
    removed = [triple for triple in target.triples() if not links.isdisjoint(triple[::2])]
    above, nearest = (
        {a: set(listed.iris[row(up, listed.position[b])]) - {b} for a, b in pairs if b in gone}
        for up in (shape.ancestors, parents)
    )
    rest = Alignment(pair for pair in pairs if pair[1] not in gone)
    return Case(source, target.edit(remove=removed), rest, above, nearest)
