from contextlib import suppress
from random import Random

import pytest

from tests.shared_data import shared
from tests.turtle import EX, ontology
from workbench import WorkbenchError, load_ontology
from workbench.core.errors import TooLarge
from workbench.ontology.expressions import (
    And,
    Not,
    Or,
    Some,
    expression_triples,
    read_expression,
)
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL, RDFS

ONTO = ontology("""
    :A a owl:Class ; rdfs:label "Head and neck (cancer)" . :B a owl:Class ; rdfs:label "big one" .
    :C a owl:Class ; rdfs:label "it's \\\\ here" . <urn:other#C> a owl:Class . :only a owl:Class .
    :r a owl:ObjectProperty . :n a owl:DatatypeProperty . :x :r :item1.15-100 .
""")
TEXTS = [
    "A and (not B) and (:C or <urn:other#C>)",
    "r some (inverse r only 'only')",
    "(r value item1.15-100) or (r Self) or {x, item1.15-100}",
    "(r min 2 A) and (r max 1) and (n exactly 1 xsd:string)",
    "n some (xsd:double[>= -1.5, < 2e3] or (not {1, true}))",
    '(n value "a \\"b\\""@en) or (n value "7"^^xsd:int) or (n only xsd:string[pattern "a+"])',
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_and_triples_both_give_the_expression_back(text):
    expression = parse_expression(ONTO, text)
    assert write_expression(ONTO, expression) == text
    assert parse_expression(ONTO, write_expression(ONTO, expression, labels=True)) == expression
    node, triples = expression_triples(ONTO, expression)
    assert read_expression(ONTO.edit(add=triples), node) == expression


def test_precedence_and_ways_to_name():
    expected = Or((And((Some(EX.r, Not(EX.A)), EX.B)), OWL.Thing))
    assert parse_expression(ONTO, f"r SOME not {EX.A} that big one or Thing") == expected
    assert parse_expression(ONTO, "Head and neck (cancer)") == EX.A


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A and", "at the end. Expected a class"),
        ("A and Bb", "character 7 .* Did you mean 'B'"),
        ("(A or B", "closing bracket"),
        ("r min many", "whole number"),
        ("A or C", "could mean"),
        ("n some xsd:intger", "no datatype called"),
        ("rdfs:lable some A", "no object property"),
        ("n value x", "Expected a number"),
    ],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(WorkbenchError, match=message):
        parse_expression(ONTO, text)


def test_depth_and_size_are_limited():
    with pytest.raises(TooLarge):
        parse_expression(ONTO, "(" * 5000 + "A" + ")" * 5000)
    doubling = "".join(f"_:n{i} owl:unionOf (_:n{i + 1} _:n{i + 1}) . " for i in range(60))
    onto = ontology(f":A rdfs:subClassOf _:n0 . {doubling} _:n60 owl:complementOf :A .")
    with pytest.raises(TooLarge):
        read_expression(onto, onto.value(EX.A, RDFS.subClassOf))


def test_every_pizza_expression_prints_and_parses():
    onto = load_ontology(shared("ontologies/crisp/pizza.owl"))
    for term in onto.objects(None, RDFS.subClassOf) + onto.objects(None, OWL.equivalentClass):
        expression = read_expression(onto, term)
        assert parse_expression(onto, write_expression(onto, expression, labels=True)) == expression


def test_mangled_text_only_ever_raises_a_workbench_error():
    random, parsed = Random(0), 0
    pieces = [*"(){}[],'\"\\<>@^ \n\0\ud800٣", "^^", " not ", " min ", "@a-", "xsd:", "^^<a b>", ""]
    for _ in range(3000):
        text = random.choice(TEXTS)
        for _ in range(random.randrange(1, 4)):
            cut = random.randrange(len(text) + 1)
            text = text[:cut] + random.choice(pieces) + text[cut + random.randrange(4) :]
        with suppress(WorkbenchError):
            parsed += bool(write_expression(ONTO, parse_expression(ONTO, text)))
    assert parsed > 30
