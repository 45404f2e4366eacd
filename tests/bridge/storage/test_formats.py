"""What a release stored in an ontology opens whole. Format 1 was written by 0.1.0."""

from dataclasses import replace
from pathlib import Path

import pytest

import workbench as wb
from tests.bridge.clinic import CLINIC, patients
from tests.bridge.storage.format_sample import AXIOM, FINDINGS, formula_network, sample_network
from tests.turtle import EX
from workbench.bridge.binding.features import KINDS
from workbench.bridge.storage.vocabulary import FORMAT, NETWORK, STATEMENT, UOFBN
from workbench.ontology.terms import literal

FIXTURES = Path(__file__).with_name("formats")
POSTERIORS = """SELECT ?who ?p { [] prob:about ?clause ; prob:hasProbability/prob:value ?p .
    ?clause prob:subject ?who ; prob:node "diagnosis" ; prob:state "ill" }"""


@pytest.fixture(scope="module", params=["1/uofbn.ttl", "1/prob.ttl", "2/uofbn.ttl", "2/prob.ttl"])
def stored(request):
    return wb.load_ontology(FIXTURES / request.param)


def test_every_format_and_kind_of_binding_has_a_fixture():
    assert sorted(int(folder.name) for folder in FIXTURES.iterdir()) == [*range(1, FORMAT + 1)]
    nodes = (*sample_network().nodes.values(), *formula_network().nodes.values())
    bound = [node.binding for node in nodes if node.binding]
    assert {binding.kind for binding in bound} == set(KINDS)


def test_stored_formulas_still_give_their_cases():
    network = wb.extract_network(wb.load_ontology(FIXTURES / "2/formulas.ttl"))
    assert wb.individual_evidence(CLINIC, network, "bob") == {
        "tested": "yes",
        "symptoms": 1,
        "peak": 12,
    }


def test_the_network_comes_back_whole(stored):
    network = wb.extract_network(stored)
    assert network == sample_network()
    expected = wb.query(sample_network(), FINDINGS)["diagnosis"]
    assert wb.query(network, FINDINGS)["diagnosis"] == expected


def test_its_bindings_give_the_posteriors_that_were_stored_with_it(stored):
    network, posteriors = wb.extract_network(stored), wb.sparql(stored, POSTERIORS)
    assert len(posteriors) == 4
    for who, probability in posteriors.itertuples(index=False):
        evidence = wb.individual_evidence(stored, network, who)
        evidence.pop("diagnosis", None)
        if who == EX.bob and literal(2) in stored.objects(None, UOFBN["format"]):
            del evidence["flu"]  # That he has no flu follows only from the hidden diagnosis.
        answer = wb.query(network, evidence)["diagnosis"]["ill"]
        assert answer == pytest.approx(probability, abs=1e-11)


def test_statements_are_read_and_are_replaced_when_written_again(stored):
    degree = "SELECT ?d { [] uofbn:individual :ann ; uofbn:inClass :Elderly ; uofbn:degree ?d }"
    axiom = "SELECT ?p { [] prob:about/prob:axiom [] ; prob:hasProbability/prob:value ?p }"
    assert wb.sparql(stored, degree)["d"].tolist() == [0.75]
    assert wb.sparql(stored, axiom)["p"].tolist() == [0.75]
    again = wb.state_axiom(stored, AXIOM, 0.5, terms=[EX.Elderly, EX.Ill], pattern="P1")
    again = wb.write_posteriors(again, wb.extract_network(stored))
    assert wb.sparql(again, axiom)["p"].tolist() == [0.5]
    assert len(wb.sparql(again, POSTERIORS)) == 4


def test_storing_again_replaces_the_network_and_keeps_the_statements(stored):
    renamed = sample_network().replace(name="Second")
    again = wb.embed_network(stored, renamed)
    assert wb.extract_network(again) == renamed
    before, after = ({t[:2] for t in o.triples() if t[0] in STATEMENT} for o in (stored, again))
    assert before == after


def test_format_1_keeps_the_cases_from_which_a_table_was_learned():
    onto = patients(denied=1)
    network = wb.set_unstated(
        wb.bind_network(onto, ["Ill", "Smoker"]), {"Ill": None, "Smoker": None}
    )
    enriched = wb.embed_network(onto, network)
    (header,) = enriched.triples(p=UOFBN["format"])
    old = enriched.edit(add=[(*header[:2], literal(1))], remove=[header])
    cases = wb.case_table(old, wb.extract_network(old))
    assert cases.count().to_dict() == {"Ill": 45, "Smoker": 200}


@pytest.mark.parametrize("vocabulary", ["uofbn", "prob"])
def test_a_field_without_a_term_of_its_own_is_stored(vocabulary):
    network = sample_network()
    network = network.with_nodes(replace(network.nodes["age"], seen=(18, 97.5)))
    enriched = wb.embed_network(CLINIC, network, vocabulary=vocabulary)
    assert wb.extract_network(enriched) == network
    (stored,) = enriched.triples(p=UOFBN.settings)
    later = enriched.edit(add=[(*stored[:2], literal('{"mood": 1}'))], remove=[stored])
    with pytest.raises(wb.WorkbenchError, match=r"mood.*Upgrade"):
        wb.extract_network(later)


def test_an_unknown_kind_of_binding_is_refused(stored):
    old = stored.triples(p=UOFBN.bindingKind)[0]
    assert old[0] in NETWORK
    with pytest.raises(wb.WorkbenchError, match="kind of binding called 'guess'"):
        wb.extract_network(stored.edit(add=[(*old[:2], literal("guess"))], remove=[old]))
