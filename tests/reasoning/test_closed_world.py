import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.ontology.syntaxes.manchester import parse_expression
from workbench.ontology.terms import local_name
from workbench.reasoning.closed_world import closed_degrees

FACTS = """
:Pug rdfs:subClassOf :Dog . :rex a :Pug ; owl:sameAs :rexy . :tom a :Cat .
:Breeder rdfs:subClassOf [ owl:onProperty :owns ; owl:someValuesFrom :Dog ] .
:ann a :Person ; :owns :rex, :rexy ; :age 5, 5.0 . :bob a :Person ; :owns :rex, :tom ; :age 7 .
:cy a :Person . :dee a :Person, :Breeder .
"""


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("not (owns some Dog)", "cy"),
        ("owns only Dog", "ann cy dee"),
        ("owns exactly 1", "ann dee"),
        ("owns max 1", "ann cy dee"),
        ("not (owns value rexy)", "cy dee"),
        ("age exactly 1", "ann bob"),
        ("age only integer[> 6]", "bob cy dee"),
    ],
)
def test_silence_is_no_but_what_follows_still_counts(text, members):
    onto = ontology(FACTS)
    degrees = closed_degrees(onto, parse_expression(onto, f"Person and {text}"))
    pairs = zip(wb.Reasoner(onto).individuals, degrees, strict=True)
    assert sorted(local_name(name) for name, degree in pairs if degree) == members.split()
