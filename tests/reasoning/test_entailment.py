import numpy as np
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import assertions, axioms
from workbench.ontology.expressions import And, Not, Or, Some
from workbench.reasoning.conflicts import conflicts
from workbench.reasoning.entailment import entails
from workbench.reasoning.facts import extension
from workbench.reasoning.reasoner import reasoner_for

DECLARED = ":p a owl:ObjectProperty . :q a owl:ObjectProperty . :r a owl:ObjectProperty . "
SOME = "[ owl:onProperty :{} ; owl:someValuesFrom :{} ]".format


def axiom(turtle):
    onto = ontology(f"{DECLARED} {turtle} .")
    (found,) = [*axioms(onto), *assertions(onto)]
    return found


@pytest.mark.parametrize(
    ("told", "follows", "does_not"),
    [
        (":A rdfs:subClassOf :B . :B rdfs:subClassOf :C", ":A rdfs:subClassOf :C", None),
        (
            f":A rdfs:subClassOf {SOME('p', 'B')} . :p rdfs:range :C",
            f":A rdfs:subClassOf {SOME('p', 'C')}",
            f":A owl:equivalentClass {SOME('p', 'C')}",
        ),
        (":p owl:inverseOf :q . :q rdfs:range :A", ":p rdfs:domain :A", ":p rdfs:range :A"),
        (
            ":A owl:disjointWith :B . :C rdfs:subClassOf :A",
            ":C owl:disjointWith :B",
            ":C owl:disjointWith :A",
        ),
        (":p owl:inverseOf :p", ":p a owl:SymmetricProperty", ":p a owl:TransitiveProperty"),
        (
            ":p rdfs:subPropertyOf :q . :q a owl:FunctionalProperty",
            ":p a owl:FunctionalProperty",
            ":p a owl:InverseFunctionalProperty",
        ),
        (
            ":p rdfs:subPropertyOf :q . :q a owl:TransitiveProperty",
            ":q owl:propertyChainAxiom (:p :q)",
            ":p a owl:TransitiveProperty",
        ),
        (
            ":p rdfs:subPropertyOf :q . :q owl:propertyDisjointWith :r",
            ":r owl:propertyDisjointWith :p",
            ":p owl:propertyDisjointWith :q",
        ),
        (":x :p :y . :p rdfs:range :A", ":y a :A", ":x a :A"),
        (":x :p :y . :p owl:inverseOf :q", ":y :q :x", ":x :q :y"),
        (":x owl:sameAs :y . :y owl:sameAs :z ; :p :w", ":x owl:sameAs :z", ":x owl:sameAs :w"),
    ],
)
def test_what_follows(told, follows, does_not):
    onto = ontology(f"{DECLARED} {told} .")
    assert entails(onto, axiom(follows))
    assert not entails(onto, axiom(does_not or ":C rdfs:subClassOf :A"))


def test_only_new_faults_are_conflicts():
    onto = ontology(":A owl:disjointWith :B . :x a :A, :B . :y a :C . :C rdfs:subClassOf :A .")
    assert not conflicts(onto, [ax.ClassAssertion(EX.y, EX.A)])
    found = conflicts(onto, [ax.SubClassOf(EX.C, EX.B)])
    assert {fault[:2] for fault in found} == {("disjoint classes", EX.y), ("empty class", EX.C)}


@pytest.mark.parametrize("more", ["", f":D owl:equivalentClass {SOME('p', 'B')} ."])
def test_an_extension_is_the_reasoners_and_leaves_it_as_it_was(more):
    onto = ontology(f":x a :A ; :p :y . :y a :B . :A owl:disjointWith :B . {more}")
    rules = len(reasoner_for(onto)._world._world.book.rules)
    for expression in (And((EX.A, Some(EX.p, EX.B))), Or((EX.A, EX.B)), Not(EX.A)):
        found = extension(onto, expression)
        assert found.any()
        assert np.array_equal(found, wb.Reasoner(onto).lower(expression))
    assert len(reasoner_for(onto)._world._world.book.rules) == rules
