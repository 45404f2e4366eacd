"""Which logic applies, and the integrals as fuzzyDL computes them."""

import pytest

import workbench as wb
from tests.fuzzy.writing import build, datatype, graded, labelled, some

WEAK = ":ann a :Smoker . :Ill a owl:Class . " + graded(":Smoker", "rdfs:subClassOf", ":Ill", 0.2)
PARTS = [graded(":x", "rdf:type", f":{c}", d) for c, d in {"A": 0.9, "B": 0.8, "C": 0.1}.items()]


def declaring(logic):
    return labelled("<urn:o>", f'<FuzzyLogic logic="{logic}"/>', "owl:Ontology")


def aggregate(kind, *weights):
    listed = "".join(f"<Weight>{weight}</Weight>" for weight in weights)
    names = "<Names><Name>A</Name><Name>B</Name><Name>C</Name></Names>"
    return labelled(":S", f'<Concept type="{kind}"><Weights>{listed}</Weights>{names}</Concept>')


def test_an_inclusion_keeps_its_degree_unless_the_logic_says_otherwise():
    reasoner = wb.Reasoner(build(WEAK))
    assert (reasoner.degree("ann", "Ill"), reasoner.subsumption("Smoker", "Ill")) == (0.2, 0.2)
    assert reasoner.unused.empty
    strict = wb.Reasoner(build(WEAK, declaring("zadeh")))
    assert strict.degree("ann", "Ill") == 1
    assert "not to 0.2" in strict.unused.reason[0]


@pytest.mark.parametrize("logic", [None, "zadeh", "lukasiewicz"])
@pytest.mark.parametrize(
    ("kind", "weights", "expected"),
    [
        ("sugeno", (0.4, 0.4, 1), 0.8),
        ("sugeno", (0.2, 0.2, 0.5), 0.8),
        ("quasisugeno", (0.4, 0.4, 1), 0.6),
        ("choquet", (0.2, 0.3, 0.5), 0.56),
        ("choquet", (0.5, 0.2, 0.3), 0.56),
    ],
)
def test_integrals_are_fuzzydls(logic, kind, weights, expected):
    onto = build(*PARTS, aggregate(kind, *weights))
    assert wb.Reasoner(onto, logic).degree("x", "S") == pytest.approx(expected)


def test_classical_logic_has_no_degree_between_0_and_1():
    onto = build(
        *PARTS,
        WEAK,
        declaring("classical"),
        aggregate("owa", 0.5, 0.3, 0.2),
        graded(":x", ":knows", ":ann", 0.3),
        datatype(":old", "rightshoulder", 40, 80),
        f":Old owl:equivalentClass {some(':age', ':old')} .",
        ":age a owl:FunctionalProperty . :x :age 50 . :ann :age 30 .",
    )
    reasoner = wb.Reasoner(onto)
    assert (reasoner.logic, set(reasoner.table.degree)) == ("classical", {1})
    assert reasoner.degree("x", "C and S and Old and knows some Ill") == 1
    assert [reasoner.degree(who, "not Old") for who in ("x", "ann")] == [0, 1]
    assert reasoner.clashes.empty
