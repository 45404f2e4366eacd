import pytest

import workbench as wb
from tests.turtle import ontology

FACTS = ":Cheese a owl:Class . :r a :Region . " + " ".join(
    f":w{number} a :Wine ; :from :r ." for number in range(30)
)
SOME = "[ a owl:Restriction ; owl:onProperty :from ; owl:someValuesFrom :Region ]"


@pytest.mark.parametrize(
    ("stated", "proposed"),
    [
        ("", True),
        (f":Wine rdfs:subClassOf {SOME} .", True),
        (f":Port rdfs:subClassOf :Wine, {SOME} .", True),
        (f":Cheese rdfs:subClassOf {SOME} .", False),
        (":from rdfs:domain [ owl:unionOf (:Wine :Cheese) ] .", False),
        (":madeIn rdfs:subPropertyOf :from ; rdfs:domain :Cheese .", False),
        (":from a owl:TransitiveProperty ; rdfs:range :Region . :r :from :s .", False),
    ],
)
def test_a_domain_leaves_room_for_each_class_that_is_stated_to_have_the_property(stated, proposed):
    axioms = wb.learn_axioms(ontology(FACTS + stated), ["P5"], evidence="counts").table.axiom
    assert ("from Domain Wine" in axioms.tolist()) == proposed


def test_an_ontology_without_individuals_is_led_to_completeness():
    proposals = wb.learn_axioms(ontology(":Dog rdfs:subClassOf :Animal ."))
    assert "no individuals" in proposals.summary
    assert "completeness" in proposals.summary
