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
        (f":Wine rdfs:subClassOf :Drink . :Drink rdfs:subClassOf {SOME} .", False),
        (":from rdfs:domain [ owl:unionOf (:Wine :Cheese) ] .", False),
        (":madeIn rdfs:subPropertyOf :from ; rdfs:domain :Cheese .", False),
        (":from a owl:TransitiveProperty ; rdfs:range :Region . :r :from :s .", False),
    ],
)
def test_a_domain_leaves_room_for_each_class_that_is_stated_to_have_the_property(stated, proposed):
    axioms = wb.learn_axioms(ontology(FACTS + stated), ["P5"], evidence="counts").table.axiom
    assert ("from Domain Wine" in axioms.tolist()) == proposed


@pytest.mark.parametrize("gaps", [True, False])
def test_members_outside_a_domain_are_excused_only_where_types_seem_missing(gaps):
    facts = [":madeIn rdfs:subPropertyOf :from ; rdfs:domain :Port ."]
    for n in range(180):
        facts += [f":w{n} a owl:NamedIndividual ; :from :r{n} . :r{n} a owl:NamedIndividual ."]
        facts += [f":w{n} a :Port ."] * (n % 3 > 0) + [f":w{n} a :Wine ."] * (n // 3 % 3 > 0)
        facts += [f":r{n} a :Region ."] * (n % 3 > 0 or not gaps)
    axioms = wb.learn_axioms(ontology(" ".join(facts)), ["P5"], evidence="counts").table.axiom
    assert ("from Domain Wine" in axioms.tolist()) == gaps


def test_an_ontology_without_individuals_is_led_to_completeness():
    proposals = wb.learn_axioms(ontology(":Dog rdfs:subClassOf :Animal ."))
    assert "no individuals" in proposals.summary
    assert "completeness" in proposals.summary
