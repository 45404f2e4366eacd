"""The check that needs no tableau, against the tableau."""

import random

import numpy as np
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.core.progress import Clock
from workbench.reasoning.full.theory import theory_of
from workbench.reasoning.full.verdicts import faults_of, is_sound_taxonomy

FORMS = [
    *[":{} rdfs:subClassOf :{} ."] * 3,
    ":{} owl:equivalentClass :{} .",
    ":{} owl:disjointWith :{} .",
    ":{} rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :{} ] .",
    ":x a :{}, :{} .",
]


def test_it_agrees_with_the_reasoner_on_random_taxonomies():
    chance, verdicts = random.Random(0), []
    for _ in range(40):
        lines = [chance.choice(FORMS).format(*chance.sample("ABCDEF", 2)) for _ in range(8)]
        theory = theory_of(ontology(" ".join([":r a owl:TransitiveProperty .", *lines])))
        verdicts.append(is_sound_taxonomy(theory))
        assert verdicts[-1] == (not faults_of(theory, Clock())), lines
    assert 5 < sum(verdicts) < 35


@pytest.mark.parametrize(
    "more",
    [
        ":r rdfs:domain :B .",
        "owl:Thing rdfs:subClassOf :B .",
        ":A rdfs:subClassOf owl:Nothing .",
        ":r rdfs:subPropertyOf owl:bottomObjectProperty .",
    ],
)
def test_it_vouches_for_nothing_else(more):
    sound = ":r a owl:ObjectProperty . :A owl:disjointWith :B . " + FORMS[5].format("A", "C")
    assert is_sound_taxonomy(theory_of(ontology(sound)))
    assert not is_sound_taxonomy(theory_of(ontology(sound + more)))


@pytest.mark.parametrize("seed", range(8))
def test_the_stated_hierarchy_is_the_classifiers(seed, monkeypatch):
    ends = np.random.default_rng(seed).integers(12, size=(16, 2))
    links = ["owl:equivalentClass", *["rdfs:subClassOf"] * 15]
    said = "".join(f":C{a} {link} :C{b} ." for link, (a, b) in zip(links, ends, strict=True))
    some = "[ a owl:Restriction; owl:onProperty :p; owl:someValuesFrom :C2 ]"
    onto = ontology(f"{said} :C1 rdfs:subClassOf owl:Thing, {some} . :x a :C3 . :D a owl:Class .")
    with monkeypatch.context() as patch:
        patch.delattr("workbench.reasoning.full.verdicts._classify")
        quick = wb.check_logic(onto)
    monkeypatch.setattr("workbench.reasoning.full.verdicts.is_sound_taxonomy", lambda _: False)
    full = wb.check_logic(onto)
    assert (quick.summary, quick.equivalences) == (full.summary, full.equivalences)
    assert quick.hierarchy.equals(full.hierarchy)


def test_facts_can_still_contradict_in_a_taxonomy():
    said = ":A rdfs:subClassOf :B . :x a :A ; :age 3 ; owl:differentFrom :y . "
    assert wb.check_logic(ontology(said)).consistent
    assert wb.check_logic(ontology(said + ":x owl:sameAs :y .")).consistent is False
