from difflib import unified_diff

import fastobo

import workbench as wb
from tests.ontology.documents import loaded, reloaded, said
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.core.files import read_bytes
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.expressions import Not, Or, Some
from workbench.ontology.files.writing import formats_for, ontology_bytes
from workbench.ontology.terms import OBO

SMALL = (
    "format-version: 1.2\r\n! ours\r\nontology: t\r\n\r\n[Term]\r\nid: T:2\r\nis_a: T:3 {a=b}\r\n"
    "name: two\r\nstray words\r\n\r\n[Term]\r\nid: T:3\r\nname: three\r\n"
)


def changes(before, onto):
    lines = before.decode().splitlines(), ontology_bytes(onto, ".obo").decode().splitlines()
    return [line for line in list(unified_diff(*lines, n=0))[2:] if line[0] != "@"]


def test_an_added_axiom_is_one_line_of_a_real_file():
    path = shared("ontologies/crisp/uo.obo")
    link = ax.SubClassOf(OBO.UO_0000008, OBO.UO_0000003)
    edited = with_axioms(wb.load_ontology(path), [link])
    assert changes(read_bytes(path), edited) == ["+is_a: UO:0000003 ! time unit"]


def test_only_edited_lines_change_also_after_a_project_has_kept_them(tmp_path):
    wb.Project.create(tmp_path / "p", "p", {"ontology": loaded(SMALL)})
    onto = wb.Project(tmp_path / "p").ontology
    assert next(iter(formats_for(onto))) == ".obo"
    assert len(wb.reading_report(onto)) == 1
    assert ontology_bytes(onto, ".obo") == SMALL.encode()
    link = ax.SubClassOf(OBO.T_3, Some(OBO.R_1, OBO.T_2))
    edited = with_axioms(onto, [link], [ax.SubClassOf(OBO.T_2, OBO.T_3)])
    assert changes(SMALL.encode(), edited) == [
        "-is_a: T:3 {a=b}",
        "+relationship: R:1 T:2 ! two",
    ]


def test_what_obo_has_no_tag_for_goes_in_the_header():
    edited = with_axioms(loaded(SMALL), [ax.SubClassOf(OBO.T_2, Or((OBO.T_3, Not(OBO.T_2))))])
    (line,) = changes(SMALL.encode(), edited)
    assert line.startswith("+owl-axioms: ")
    assert said(reloaded(edited, ".obo")) == said(edited)


def test_another_parser_reads_what_is_written():
    onto = ontology(
        """:A a owl:Class ; rdfs:label "a {b} ! c"@en , "d"@de ; rdfs:comment "x\\ny" ;
           rdfs:subClassOf :B , [ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :B ] .
        :B a owl:Class . :p a owl:ObjectProperty , owl:TransitiveProperty . :x a :A ."""
    )
    parsed = fastobo.loads(ontology_bytes(onto, ".obo").decode())
    assert [len(frame) for frame in parsed] == [5, 0, 1]
    assert said(reloaded(onto, ".obo")) >= said(onto)


def test_a_new_class_gets_a_frame_in_its_place():
    edited = with_axioms(loaded(SMALL), [ax.SubClassOf(OBO.T_1, OBO.T_2)])
    added = changes(SMALL.encode(), edited)
    assert sorted(added) == ["+", "+[Term]", "+id: T:1", "+is_a: T:2 ! two"]
