import itertools
import random

import pytest

from tests.turtle import EX, ontology
from workbench.core.errors import AmbiguousName, UnknownName
from workbench.ontology import schema
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDFS, lexical, literal
from workbench.reasoning.crisp import facts

PETS = """
:Dog rdfs:subClassOf :Animal ; rdfs:label "Hund"@de, "hound"@en ; owl:disjointWith :Cat .
:Puppy owl:equivalentClass [ owl:intersectionOf ( :Dog :Young ) ] .
:owns rdfs:domain :Person ; owl:inverseOf :ownedBy .
:inside a owl:TransitiveProperty . :kennelIn rdfs:subPropertyOf :inside .
:rex a :Puppy ; :ownedBy :ann ; :age 1 ; :kennelIn :yard . :yard :inside :town .
"""


def random_triples(rng):
    return {tuple(EX[rng.choice("abcde")] for _ in range(3)) for _ in range(40)}


@pytest.mark.parametrize("seed", range(5))
def test_patterns_and_edits_agree_with_sets(seed):
    rng = random.Random(seed)
    first, added, removed = (random_triples(rng) for _ in range(3))
    onto = Ontology.from_triples(first).edit(add=added, remove=removed)
    expected = first - removed | added
    assert onto.fingerprint == Ontology.from_triples(expected).fingerprint
    for pattern in itertools.product([None, EX.a, EX.d, EX.absent], repeat=3):
        matches = [
            t for t in expected if all(w in (None, x) for w, x in zip(pattern, t, strict=True))
        ]
        assert sorted(onto.triples(*pattern)) == sorted(matches)


@pytest.mark.parametrize("text", ['a "b" .\n\\ c\t', "温度 😀", "", "\x01\x7f"])
def test_literals_keep_their_text(text):
    onto = ontology(f":a rdfs:comment {literal(text)} .")
    assert onto.value(EX.a, RDFS.comment) == literal(text)
    assert lexical(literal(text)) == text


def test_undeclared_entities_are_recognised_by_use():
    onto = ontology(PETS)
    found = entities(onto)
    assert set(onto.terms[found.individuals]) == {EX.rex, EX.ann, EX.yard, EX.town}
    assert set(onto.terms[found.data_properties]) == {EX.age}
    assert EX.owns in onto.terms[found.object_properties]


def test_entailed_facts():
    onto = ontology(PETS)
    people, classes = onto.terms[entities(onto).individuals], class_hierarchy(onto).iris

    def cells(matrix, columns):
        return {(people[i], columns[j]) for i, j in zip(*matrix.nonzero(), strict=True)}

    assert {(EX.rex, EX.Animal), (EX.ann, EX.Person)} <= cells(facts.entailed_types(onto), classes)
    assert cells(facts.entailed_links(onto, EX.owns), people) == {(EX.ann, EX.rex)}
    assert (EX.rex, EX.town) in cells(facts.entailed_links(onto, EX.inside), people)
    marks, bans, _ = schema.disjointness(onto)
    assert (bans @ marks.T).nnz == 2


def test_names():
    onto = ontology(PETS + "<urn:other:Cat> a owl:Class .")
    assert {resolve(onto, name) for name in ["Dog", ":Dog", "Hund", "HOUND", EX.Dog]} == {EX.Dog}
    assert label(onto, EX.Dog) == "hound"
    with pytest.raises(AmbiguousName, match="urn:other:Cat"):
        resolve(onto, "Cat")
    with pytest.raises(UnknownName, match="Did you mean 'Puppy'"):
        resolve(onto, "Pupy", "classes")


def test_an_empty_ontology_has_nothing():
    onto = ontology("")
    assert len(onto) == facts.entailed_types(onto).nnz == len(class_hierarchy(onto).roots) == 0


def test_entities_that_only_lists_mention():
    onto = ontology(":Pet owl:disjointUnionOf ( :Cat :Dog ) . :Size owl:oneOf ( :small :big ) .")
    assert set(class_hierarchy(onto).children(EX.Pet)) == {EX.Cat, EX.Dog}
    assert set(onto.terms[entities(onto).individuals]) == {EX.small, EX.big}
