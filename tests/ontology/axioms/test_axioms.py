from collections import Counter

import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.core.files import named_bytes
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import assertions, axioms, stated, unread
from workbench.ontology.axioms.text import functional, manchester, sentence
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.syntaxes.manchester.axioms import parse_axiom

DECLARED = """:A a owl:Class . :B a owl:Class . :C a owl:Class . :T a rdfs:Datatype .
:p a owl:ObjectProperty . :q a owl:ObjectProperty . :r a owl:ObjectProperty .
:d a owl:DatatypeProperty . :e a owl:DatatypeProperty .
:x a owl:NamedIndividual . :y a owl:NamedIndividual . :z a owl:NamedIndividual ."""
ADULT = "[ owl:onDatatype xsd:integer ; owl:withRestrictions ([ xsd:minInclusive 18 ]) ]"
FORMS = [
    (":A rdfs:subClassOf :B", "A SubClassOf B", "Every A is a B."),
    (
        "[ owl:onProperty :p ; owl:someValuesFrom :B ] rdfs:subClassOf :C",
        "p some B SubClassOf C",
        "Whatever is linked by “p” to a B is a C.",
    ),
    (
        ":C owl:equivalentClass [owl:intersectionOf (:B [owl:onProperty :p ; owl:hasValue :x])]",
        "C EquivalentTo B and (p value x)",
        "Something is a C exactly when it is a B that is linked by “p” to x.",
    ),
    (":A owl:unionOf (:B :C)", "A EquivalentTo B or C", None),
    (":B owl:disjointWith :C", "B DisjointWith C", "Nothing is both a B and a C."),
    ("[] a owl:AllDisjointClasses ; owl:members (:A :B :C)", "DisjointClasses: A, B, C", None),
    (":A owl:disjointUnionOf (:B :C)", "A DisjointUnionOf B, C", None),
    (":p rdfs:subPropertyOf [ owl:inverseOf :q ]", "p SubPropertyOf inverse q", None),
    (":d rdfs:subPropertyOf :e", "d SubPropertyOf e", None),
    (":r owl:propertyChainAxiom (:p :q)", "p o q SubPropertyOf r", None),
    (":p owl:equivalentProperty :q", "p EquivalentTo q", None),
    (":p owl:inverseOf :q", "p InverseOf q", "“p” is “q” read backwards."),
    (":d owl:propertyDisjointWith :e", "d DisjointWith e", None),
    (":p rdfs:domain :A", "p Domain A", None),
    (f":d rdfs:range {ADULT}", "d Range xsd:integer[>= 18]", None),
    (":d a owl:FunctionalProperty", "d is Functional", None),
    (":p a owl:IrreflexiveProperty", "p is Irreflexive", "“p” links nothing to itself."),
    (":A owl:hasKey (:p :d)", "A HasKey p, d", None),
    (f":T owl:equivalentClass {ADULT}", "T EquivalentTo xsd:integer[>= 18]", None),
    (":x a :B", "x Type B", "x is a B."),
    (
        ":x a [ owl:onProperty :p ; owl:minQualifiedCardinality 2 ; owl:onClass :B ]",
        "x Type p min 2 B",
        "x is linked by “p” to at least 2 things that are each a B.",
    ),
    (r':x :d "say \"ah\""@en', r'x d "say \"ah\""@en', None),
    (
        "[] owl:sourceIndividual :x ; owl:assertionProperty :d ; owl:targetValue 3",
        "x not d 3",
        None,
    ),
    (":x owl:sameAs :y", "x SameAs y", None),
    (
        "[] a owl:AllDifferent ; owl:distinctMembers (:x :y :z)",
        "DifferentIndividuals: x, y, z",
        None,
    ),
]


def every(onto):
    return [*axioms(onto), *assertions(onto)]


@pytest.mark.parametrize(("turtle", "text", "words"), FORMS)
def test_an_axiom_is_read_shown_removed_and_written(turtle, text, words):
    bare, onto = ontology(DECLARED), ontology(f"{DECLARED} {turtle} .")
    (axiom,) = every(onto)
    assert manchester(onto, axiom) == text
    assert parse_axiom(onto, text) == axiom
    assert sentence(onto, axiom) == words or (words is None and sentence(onto, axiom))
    assert with_axioms(onto, remove=[axiom]).fingerprint == bare.fingerprint
    written = with_axioms(bare, [axiom])
    assert every(written) == [axiom]
    assert with_axioms(written, remove=[axiom]).fingerprint == bare.fingerprint


def test_another_parser_reads_the_functional_syntax():
    onto = ontology(DECLARED + " . ".join(form[0] for form in FORMS) + " .")
    kinds = {"Class": "ABC", "ObjectProperty": "pqr", "DataProperty": "de", "Datatype": "T"}
    lines = [f"Declaration({kind}(<{EX[name]}>))" for kind in kinds for name in kinds[kind]]
    lines += [functional(onto, axiom) for axiom in every(onto)]
    text = "Ontology(<urn:o>\n" + "\n".join(lines) + ")"
    back = wb.load_ontology(named_bytes("o.ofn", text.encode()))
    assert {type(axiom) for axiom in every(onto)} == set(ax.Axiom.__subclasses__())
    assert Counter(every(back)) == Counter(every(onto))


def test_removing_an_axiom_takes_its_annotation_and_leaves_a_shared_expression():
    onto = ontology(
        ":A rdfs:subClassOf _:r . :B rdfs:subClassOf _:r ."
        "_:r owl:onProperty :p ; owl:someValuesFrom :C ."
        "[] a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ;"
        "owl:annotatedTarget _:r ; rdfs:comment 'why' ."
    )
    first, second = stated(onto, ax.SubClassOf)
    left = with_axioms(onto, remove=[first])
    assert (every(left), len(left)) == ([second], 3)


def test_what_is_malformed_is_listed():
    onto = ontology(":A rdfs:subClassOf [ owl:onProperty :p ] . [] owl:assertionProperty :p .")
    assert [text for text, _ in unread(onto)] == ["A SubClassOf …", "A negative assertion"]


def test_a_typed_axiom_may_use_labels_that_hold_keywords():
    onto = ontology(
        ":D a owl:Class ; rdfs:label 'type 2 diabetes' . :Parent a owl:Class . :Child a owl:Class ."
        ":parent a owl:ObjectProperty ; rdfs:label 'is child of' . :child a owl:ObjectProperty ."
        ":ann a :Child ; rdfs:label 'Ann Lee' . :heat a owl:DatatypeProperty ."
    )
    assert parse_axiom(onto, "Ann Lee Type type 2 diabetes") == ax.ClassAssertion(EX.ann, EX.D)
    assert parse_axiom(onto, "Ann Lee is child of ann").parts == [EX.ann, EX.parent, EX.ann]
    assert parse_axiom(onto, "ann heat 39.5f").value.startswith('"39.5"^^')
    assert isinstance(parse_axiom(onto, "parent EquivalentTo child"), ax.EquivalentProperties)
    for text, cause in [
        ("Child SubClassOf Parnet", "Parnet"),
        ("Child DisjointWith Parent, D", "DisjointClasses"),
        ("heat InverseOf parent", "object property"),
        ("Child", "not an axiom"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=cause):
            parse_axiom(onto, text)
