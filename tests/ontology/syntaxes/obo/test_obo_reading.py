import json

import pytest

from tests.ontology.documents import loaded, notes, reloaded, said
from tests.shared_data import shared
from workbench import load_ontology
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import axioms, stated
from workbench.ontology.axioms.text import manchester
from workbench.ontology.names import label
from workbench.ontology.terms import IN_OWL, OBO, OWL, RDFS, literal

FILE = "format-version: 1.2\nontology: t\n\n[Term]\nid: T:1\n{}\n\n[Typedef]\nid: r\n{}\n"


@pytest.mark.parametrize(
    ("term", "relation", "meant"),
    [
        ("relationship: r T:2 ! two", "", "T_1 SubClassOf r some T_2"),
        ('relationship: r T:2 {cardinality="0"}', "", "T_1 SubClassOf r only (not T_2)"),
        ("relationship: r T:2 {maxCardinality=0}", "", "T_1 SubClassOf r only (not T_2)"),
        ('relationship: r T:2 {cardinality="2"}', "", "T_1 SubClassOf r exactly 2 T_2"),
        ('relationship: r T:2 {all_only="true"}', "", "T_1 SubClassOf r only T_2"),
        (
            'relationship: r T:2 {minCardinality="1", maxCardinality="3"}',
            "",
            "T_1 SubClassOf (r min 1 T_2) and (r max 3 T_2)",
        ),
        ("relationship: r T:2", "is_class_level: true", "T_1 SubClassOf r value T_2"),
        ("relationship: r T:2", "xref: X:r\nxref: BFO:5", "T_1 SubClassOf BFO_5 some T_2"),
        (
            'is_a: T:2 {gci_relation="r", gci_filler="T:3"}',
            "",
            "T_1 and (r some T_3) SubClassOf T_2",
        ),
        (
            "intersection_of: T:2\nintersection_of: r T:3",
            "",
            "T_1 EquivalentTo T_2 and (r some T_3)",
        ),
        ("union_of: T:2\nunion_of: T:3", "", "T_1 EquivalentTo T_2 or T_3"),
        ("", "transitive_over: s", "r o s SubPropertyOf r"),
        ("", "holds_over_chain: s t", "s o t SubPropertyOf r"),
        ("", "disjoint_from: s", "r DisjointWith s"),
        ("", "is_inverse_functional: true", "r is InverseFunctional"),
    ],
)
def test_clauses_mean_what_the_mapping_says(term, relation, meant):
    onto = loaded(FILE.format(term, relation))
    assert [manchester(onto, axiom) for axiom in axioms(onto)] == [meant]
    assert not notes(onto)
    written = reloaded(reloaded(onto, ".ttl"), ".obo")
    assert said(written) >= said(onto)


@pytest.mark.parametrize(
    ("line", "predicate", "text"),
    [
        ("name: 2-{[(amino)phenyl]amino}ol", RDFS.label, "2-{[(amino)phenyl]amino}ol"),
        ("name: poly {A}", RDFS.label, "poly {A}"),
        ('name: 5" nail! ! a comment', RDFS.label, '5" nail!'),
        ('xref: Stock List:12 "shelf"', IN_OWL.hasDbXref, "Stock List:12"),
        ("xref_analog: STOCK:77", IN_OWL.hasDbXref, "STOCK:77"),
        ('exact_synonym: "salt" []', IN_OWL.hasExactSynonym, "salt"),
        ('def: "so ! {a=b}" [X:1 "one, two", Y:2] {a=b}', OBO.IAO_0000115, "so ! {a=b}"),
        ('def: "the "best" one" []', OBO.IAO_0000115, 'the "best" one'),
        ('def: "two\nlines" []', OBO.IAO_0000115, "two\nlines"),
        ("shelf: B4", IN_OWL.shelf, "B4"),
    ],
)
def test_loose_lines_keep_their_text(line, predicate, text):
    assert loaded(FILE.format(line, "")).objects(OBO.T_1, predicate) == [literal(text)]


def test_a_bad_line_costs_only_itself_and_is_reported():
    bad = 'relationship: r\nstray words\nrelationship: r T:3 {cardinality="x"}\nis_a: T:2'
    onto = loaded(FILE.format(bad, "") + "\n[Term]\nname: no id\n")
    assert axioms(onto) == [ax.SubClassOf(OBO.T_1, OBO.T_2)]
    assert sorted(notes(onto)) == [[f"line {n}", "dropped"] for n in (15, 6, 7, 8)]
    assert len(onto.problems) == 4


def test_one_release_states_the_same_axioms_in_obo_and_in_owl():
    obo, owl = (
        load_ontology(shared(f"obo/DO_infectious_disease_slim.{ending}.gz"))
        for ending in ("obo", "owl")
    )
    assert set(axioms(obo)) == set(axioms(owl))
    assert (len(axioms(obo)), obo.iri) == (498, owl.iri)


def test_the_relation_ontology_keeps_its_chains_and_disjointness():
    onto = load_ontology(shared("obo/ro-base.obo.gz"))
    assert len(stated(onto, ax.PropertyChain)) == 140
    assert stated(onto, ax.DisjointProperties)


def test_obo_graphs():
    part = {"propertyId": "R:1", "fillerId": "T:3"}
    graph = {
        "nodes": [{"id": "T:1", "lbl": "one", "type": "CLASS", "meta": {"deprecated": True}}],
        "edges": [{"sub": "T:1", "pred": "R:1", "obj": "T:2"}, {"sub": "T:1", "pred": "is_a"}],
        "logicalDefinitionAxioms": [
            {"definedClassId": "T:4", "genusIds": ["T:2"], "restrictions": [part]},
            {"definedClassId": "T:5", "genusIds": ["T:2"], "restrictions": [None]},
        ],
        "propertyChainAxioms": [{"predicateId": "R:1", "chainPredicateIds": ["R:1", "R:2"]}],
    }
    onto = loaded(json.dumps({"graphs": [graph]}))
    assert {manchester(onto, axiom) for axiom in axioms(onto)} == {
        "T_1 SubClassOf R_1 some T_2",
        "T_4 EquivalentTo T_2 and (R_1 some T_3)",
        "T_5 SubClassOf T_2",
        "R_1 o R_2 SubPropertyOf R_1",
    }
    assert onto.objects(OBO.T_1, OWL.deprecated) == [literal(True)]
    assert [action for _, action in notes(onto)] == ["changed", "dropped"]
    assert label(load_ontology(shared("obo/nucleus.obographs.json")), OBO.GO_0005634) == "nucleus"


def test_each_xref_of_a_list_keeps_its_description_and_qualifiers():
    onto = loaded(FILE.format('def: "d" [X:1 {by="a, b"}, Y:2 "two", Z\\:3]', ""))
    assert sorted(onto.objects(None, IN_OWL.hasDbXref)) == ['"X:1"', '"Y:2"', '"Z:3"']
    assert (onto.objects(None, IN_OWL.by), onto.objects(None, RDFS.label)) == (
        ['"a, b"'],
        ['"two"'],
    )
