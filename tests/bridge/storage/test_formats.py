"""What a release stored in an ontology opens whole. Format 1 was written by 0.1.0."""

from pathlib import Path

import pytest

import workbench as wb
from tests.bridge.storage.format_sample import AXIOM, FINDINGS, sample_network
from tests.turtle import EX
from workbench.bridge.binding.features import KINDS
from workbench.bridge.storage.vocabulary import FORMAT, NETWORK, STATEMENT, UOFBN
from workbench.ontology.terms import literal

FIXTURES = Path(__file__).with_name("formats")
POSTERIORS = """SELECT ?who ?p { [] prob:about ?clause ; prob:hasProbability/prob:value ?p .
    ?clause prob:subject ?who ; prob:node "diagnosis" ; prob:state "ill" }"""


@pytest.fixture(scope="module", params=["1/uofbn.ttl", "1/prob.ttl"])
def stored(request):
    return wb.load_ontology(FIXTURES / request.param)


def test_every_format_and_kind_of_binding_has_a_fixture():
    assert sorted(int(folder.name) for folder in FIXTURES.iterdir()) == [*range(1, FORMAT + 1)]
    bound = [node.binding for node in sample_network().nodes.values() if node.binding]
    assert {binding.kind for binding in bound} == set(KINDS)


def test_the_network_comes_back_whole(stored):
    network = wb.extract_network(stored)
    assert network == sample_network()
    expected = wb.query(sample_network(), FINDINGS)["diagnosis"]
    assert wb.query(network, FINDINGS)["diagnosis"] == expected


def test_its_bindings_give_the_posteriors_that_were_stored_with_it(stored):
    network, posteriors = wb.extract_network(stored), wb.sparql(stored, POSTERIORS)
    assert len(posteriors) == 4
    for who, probability in posteriors.itertuples(index=False):
        verdict = wb.state_probability(stored, network, who, "diagnosis", "ill", blind=True)
        assert verdict.probability == pytest.approx(probability, abs=1e-11)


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
    before, after = ({t for t in o.triples() if t[0] in STATEMENT} for o in (stored, again))
    assert before == after


def test_an_unknown_kind_of_binding_is_refused(stored):
    old = stored.triples(p=UOFBN.bindingKind)[0]
    assert old[0] in NETWORK
    with pytest.raises(wb.WorkbenchError, match="kind of binding called 'guess'"):
        wb.extract_network(stored.edit(add=[(*old[:2], literal("guess"))], remove=[old]))
