"""The two published forms of UOFBN, as their papers describe them."""

import pytest

import workbench as wb
from tests.bridge.clinic import datatype
from tests.turtle import EX, ontology
from workbench.bridge.binding.candidates import candidate_nodes
from workbench.bridge.binding.population import populations
from workbench.core.errors import InvalidNetwork, UnreadableFile

DOMAIN = f"""
:age a owl:DatatypeProperty . :Ill a owl:Class ; rdfs:subClassOf :Patient .
{datatype("Young", "leftshoulder", 30, 60)} {datatype("Old", "rightshoulder", 30, 60)}
:ann a :Ill ; :age 45 .
:Age a :FuzzyNode ; :hasState :young, :old ;
    :defineProbKnowAbout "http://example.org/test#age"^^xsd:anyURI .
:Illness a :CrispNode ; :hasState :false, :true ; :hasParent :Age ; :defineProbKnowAbout :Ill .
"""
JOURNAL = """
:young :Attached "Young" . :old :Attached "Old" .
:Age :hasPriorTab :t1 . :t1 a :PriorTab ; :hasPriorTab :p1, :p2 .
:p1 :priorState "young" ; :priorProbValue 0.6 . :p2 :priorState "old" ; :priorProbValue 0.4 .
:Illness :hasCondTab :t2 . :t2 a :CondTab ; :hasCondTab :c1, :c2 .
:c1 :condState "true" ; :condProbValue 0.1 ;
    :EvidenceNodesList "Age" ; :EvidenceStateList "young" .
:c2 :condState "True" ; :condProbValue 0.5 ;
    :EvidenceNodesList " Age " ; :EvidenceStateList "old" .
"""
CONFERENCE = """
:young :Attached [ a :Left-shoulder ; :A 30 ; :B 60 ] .
:old :Attached [ a :RightShoulderFunction ; :A 30 ; :B 60 ] .
:t1 a :CondTab ; :tableOf :Age . :t2 a :PriorTab .
[] :hasPriorTab :t1 ; :priorState :young ; :priorProbValue 0.6 .
[] :hasPriorTab :t1 ; :priorState :old ; :priorProbValue 0.4 .
[] :hasCondTab :t2 ; :condState "true" ; :condProbValue 0.1 ;
    :EvidenceNodesList "Age" ; :EvidenceStateList "young" .
[] :hasCondTab :t2 ; :condState "true" ; :condProbValue 0.5 ;
    :EvidenceNodesList "Age" ; :EvidenceStateList "old" .
"""


@pytest.mark.parametrize("form", [JOURNAL, CONFERENCE], ids=["journal", "2019"])
def test_both_forms_give_one_answer(form):
    onto = ontology(DOMAIN + form)
    network = wb.extract_network(onto)
    expected = (0.6 * 0.1 + 0.4 * 0.5) / (0.6 + 0.4)
    assert wb.query(network, {"Age": 45})["Illness"]["true"] == pytest.approx(expected)
    assert wb.case_table(onto, network).to_dict("index") == {"ann": {"Age": 45, "Illness": "true"}}


def test_a_foreign_network_offers_no_candidates():
    onto = ontology(DOMAIN + JOURNAL)
    assert set(populations(onto)["class"]) == {EX.Patient, EX.Ill}
    assert set(candidate_nodes(onto, "Patient").nodes) == {"age", "Ill"}


def test_our_network_supersedes_a_foreign_one_and_keeps_its_triples():
    onto = ontology(DOMAIN + JOURNAL)
    changed = wb.extract_network(onto).with_tables({"Age": [0.5, 0.5]})
    enriched = wb.embed_network(onto, changed)
    assert wb.extract_network(enriched) == changed
    assert set(onto.triples()) < set(enriched.triples())


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ('List "old"', 'List "ancient"', UnreadableFile, "c2.*ancient"),
        ('List "old"', 'List "old,young"', UnreadableFile, "c2.*but the states"),
        ('Attached "Old"', 'Attached "Aged"', UnreadableFile, "'old'.*Aged"),
        ("0.4 .", "0.3 .", InvalidNetwork, "sum to 0.9"),
        ("0.4 .", '"many" .', InvalidNetwork, "outside 0 to 1"),
        ('List "old"', 'List "young"', InvalidNetwork, "says true 0.1 but"),
    ],
)
def test_faults_are_named(old, new, error, message):
    with pytest.raises(error, match=message):
        wb.extract_network(ontology(DOMAIN + JOURNAL.replace(old, new)))
