"""The check that needs no tableau, against the tableau."""

import random

import pytest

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
