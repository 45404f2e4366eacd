import pytest

import workbench as wb

HEAD = """
@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Patient a owl:Class . :causes a owl:ObjectProperty .
:Flu a owl:Class ; rdfs:subClassOf :Patient . :Fever a owl:Class ; rdfs:subClassOf :Patient .
"""
KINDS = [":Patient, :Flu, :Fever"] * 4 + [":Patient, :Flu", ":Patient, :Fever"] + [":Patient"] * 4


@pytest.mark.parametrize("arc", [("Flu", "Fever"), ("Fever", "Flu")])
def test_a_role_directs_an_arc_that_the_cases_cannot(tmp_path, arc):
    patients = "".join(f":p{number} a {kinds} .\n" for number, kinds in enumerate(KINDS * 8))
    role = ":causes rdfs:domain :{} ; rdfs:range :{} .".format(*arc)
    (tmp_path / "ward.ttl").write_text(HEAD + patients + role)
    onto = wb.load_ontology(tmp_path / "ward.ttl")
    assert wb.suggest_network(onto, population="Patient", roles="causes").arcs == (arc,)
