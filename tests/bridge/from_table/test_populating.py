import pandas as pd
import pytest

import workbench as wb
from tests.bridge.ward import ward
from tests.turtle import EX, ontology
from workbench.bridge.from_table import TableNotes
from workbench.ontology.terms import RDF, XSD, literal

CLINIC = ontology("""
:Patient a owl:Class . :Smoker a owl:Class ; rdfs:subClassOf :Patient . :Ward a owl:Class .
:Outcome a owl:Class . :Cured rdfs:subClassOf :Outcome . :Relapsed rdfs:subClassOf :Outcome .
:unit a owl:AnnotationProperty .
:hasAge a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:range xsd:integer ; :unit "years" .
:insured a owl:DatatypeProperty ; rdfs:range xsd:boolean .
:staysIn a owl:ObjectProperty ; rdfs:range :Ward . :north a :Ward . :south a :Ward .
:ann a :Patient ; :hasAge 61 .
""")
ROWS = pd.DataFrame(
    {
        "name": ["ann", "bob", "cy", "di"],
        "Age": [61, 47, None, 47],
        "smoker": ["yes", "no", None, "no"],
        "insured": [1, 0, 1, 0],
        "room": ["North", "South", "North", None],
        "outcome": ["cured", "relapsed", "cured", "cured"],
    }
)


def added(rows):
    return wb.ontology_from_table(
        rows, "Patient", id="name", into=CLINIC, columns={"room": "staysIn"}
    )


def test_rows_are_stated_in_the_ontologys_own_terms():
    onto = added(ROWS)
    assert set(CLINIC.triples()) <= set(onto.triples())
    assert onto.triples(p=EX.hasAge) == [
        (who, EX.hasAge, literal(age)) for who, age in ((EX.ann, 61), (EX.bob, 47), (EX.di, 47))
    ]
    assert onto.objects(EX.bob, EX.insured) == [literal("false", XSD.boolean)]
    assert onto.subjects(EX.staysIn, EX.north) == [EX.ann, EX.cy]
    assert onto.subjects(RDF.type, EX.Relapsed) == [EX.bob]
    net = wb.bind_network(onto, ["Smoker"], population="Patient")
    smokes = wb.case_table(onto, net, closed_world=False)["Smoker"]
    assert smokes.fillna("?").tolist() == ["yes", "no", "?", "no"]


def test_a_column_that_nothing_matches_is_a_new_property_and_is_named():
    with pytest.warns(TableNotes, match="Nothing in the ontology is called 'diet'"):
        onto = added(ROWS.assign(diet=["vegan", "mixed"] * 2))
    assert onto.objects(EX.bob, EX.diet) == [literal("mixed")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS.assign(Age=[60, 47, 30, 47]), "61, and the table 60"),
        (ROWS.assign(Age=[61, 47.5, 30, 47]), "47.5"),
        (ROWS.assign(room=["North", "East"] * 2), "'East'"),
        (ROWS.rename(columns={"Age": "Age (months)"}), "is in months"),
        (ROWS.assign(has_age=1), "all stand for"),
    ],
)
def test_what_the_ontology_cannot_hold_is_refused(rows, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        added(rows)


def test_two_halves_make_the_whole():
    table = ward().set_index("Patient no")
    first = wb.ontology_from_table(table[:100], "Patient", "Diagnosis")
    both = wb.ontology_from_table(table[100:], "Patient", into=first)
    cases = wb.case_table(both, wb.suggest_network(both, "Diagnosis"))
    pd.testing.assert_frame_equal(cases, table, check_names=False)


def test_a_column_named_like_the_population_gives_subclasses_only_if_it_names_some():
    rows = pd.DataFrame({"name": ["eve", "fay"], "patient": ["Smoker", None]})
    onto = wb.ontology_from_table(rows, "Patient", id="name", into=CLINIC)
    assert wb.Reasoner(onto).degree("eve", "Smoker") == 1
    rows = pd.DataFrame({"name": list("wxyz"), "patient": ["in", "out"] * 2})
    with pytest.warns(UserWarning, match="new property"):
        onto = wb.ontology_from_table(rows, "Patient", id="name", into=CLINIC)
    assert wb.Reasoner(onto).degree("x", 'patient value "out"') == 1
