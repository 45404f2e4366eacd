import math
from dataclasses import replace

import pytest

import workbench as wb
from tests.bridge.clinic import CLINIC, PEOPLE, SCHEMA
from tests.bridge.horned import own_axioms
from tests.turtle import EX, ontology
from workbench.bridge.binding.building import bind_network
from workbench.bridge.individual_queries import (
    relation_probability,
    type_probability,
    value_probability,
)
from workbench.bridge.probable_statements import (
    degree_and_probability_query,
    state_axiom,
    write_posteriors,
)
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.vocabulary import PROB
from workbench.ontology.terms import OWL, RDF, number

NETWORK = bind_network(
    CLINIC,
    ["Patient", "hasAge", ("hasSymptom", "fever"), "smokes"],
    target="Patient",
    population="Patient",
).with_tables(
    {
        "Patient": [0.3, 0.7],
        "hasAge": [[0.05, 0.95], [0.95, 0.05]],
        "fever": [[0.9, 0.1], [0.2, 0.8]],
        "smokes": [[0.6, 0.4], [0.1, 0.9]],
    }
)
NETWORK = wb.set_unstated(NETWORK, "unknown")
DAN_ILL = 0.3 * 0.9 / (0.3 * 0.9 + 0.7 * 0.2)
CAT_ILL = 0.3 * 0.95 / (0.3 * 0.95 + 0.7 * 0.05)


@pytest.mark.parametrize(
    ("task", "question", "expected"),
    [
        (type_probability, ("dan", "Ill"), DAN_ILL),
        (type_probability, ("dan", "not Ill"), 1 - DAN_ILL),
        (type_probability, ("dan", "Elderly"), DAN_ILL * 0.95 + (1 - DAN_ILL) * 0.05),
        (type_probability, ("cat", "Ill"), CAT_ILL),
        (type_probability, ("ann", "Ill"), 1),
        (value_probability, ("dan", "smokes", True), DAN_ILL * 0.6 + (1 - DAN_ILL) * 0.1),
        (value_probability, ("dan", "hasAge", "OldAge"), DAN_ILL * 0.95 + (1 - DAN_ILL) * 0.05),
        (value_probability, ("bob", "hasAge", "old"), 0.05 * 0.25 / (0.05 * 0.25 + 0.95 * 0.75)),
        (relation_probability, ("cat", "hasSymptom", "fever"), CAT_ILL * 0.9 + (1 - CAT_ILL) * 0.2),
    ],
)
def test_tasks_agree_with_bayes_rule(task, question, expected):
    assert task(CLINIC, NETWORK, *question).probability == pytest.approx(expected)


def test_a_fuzzy_class_node_may_list_its_member_state_second():
    network = bind_network(CLINIC, ["Elderly"]).with_tables({"Elderly": [0.1, 0.9]})
    node = network.nodes["Elderly"]
    swapped = replace(node, states=("low", "high"), memberships=node.memberships[::-1])
    assert type_probability(CLINIC, network, "dan", "Elderly").probability == pytest.approx(0.1)
    verdict = type_probability(CLINIC, network.with_nodes(swapped), "dan", "Elderly")
    assert verdict.probability == pytest.approx(0.9)


def test_a_blind_question_gives_a_second_opinion():
    ill, healthy = 0.3 * (0.05 * 0.75 + 0.95 * 0.25) * 0.4, 0.7 * (0.95 * 0.75 + 0.05 * 0.25) * 0.9
    verdict = type_probability(CLINIC, NETWORK, "bob", "Ill", blind=True)
    assert (verdict.probability, verdict.prior) == pytest.approx((ill / (ill + healthy), 0.3))
    assert verdict.left_out == "Patient is healthy"


def test_a_claim_outside_the_network_is_settled_or_refused():
    verdict = type_probability(CLINIC, NETWORK, "bob", "FluPatient")
    assert verdict.probability == 0
    assert math.isnan(verdict.prior)
    with pytest.raises(wb.WorkbenchError, match="No node stands for 'FluPatient'"):
        type_probability(CLINIC, NETWORK, "dan", "FluPatient")


def test_one_query_asks_for_a_degree_and_a_probability():
    written = write_posteriors(CLINIC, NETWORK)
    by_clause = f"""PREFIX : <{EX}> PREFIX prob: <{PROB}> PREFIX uofbn: <urn:pfo-workbench:uofbn#>
        SELECT ?individual ?degree ?probability {{
          [] uofbn:individual ?individual ; uofbn:inClass :Elderly ; uofbn:degree ?degree .
          [] prob:about [ prob:subject ?individual ; prob:object :Ill ] ;
             prob:hasProbability [ prob:value ?probability ] .
          FILTER (?degree >= 0.7 && ?probability > 0.8) }} ORDER BY ?individual"""
    for text in (by_clause, degree_and_probability_query(EX.Elderly, 0.7, "Patient", "ill", 0.8)):
        found = wb.sparql(written, text)
        assert [name[-3:] for name in found.individual] == ["ann", "cat"]
        assert found.degree.tolist() == [0.75, 1]
        assert found.probability.tolist() == pytest.approx([1, CAT_ILL])


def test_posteriors_assert_nothing_and_replace_themselves():
    written = write_posteriors(CLINIC, NETWORK, ["Patient", "smokes"])
    assert (EX.cat, RDF.type, EX.Ill) not in written
    assert wb.case_table(written, NETWORK).equals(wb.case_table(CLINIC, NETWORK))
    assert not holds_network(written)
    assert len(write_posteriors(written, NETWORK.with_tables({"Patient": [0.5, 0.5]}))) == len(
        written
    )
    assert wb.extract_network(wb.embed_network(written, NETWORK, vocabulary="prob")) == NETWORK


def test_posteriors_are_owl():
    example = wb.load_example("cancer")
    written = write_posteriors(example.ontology, example.network)
    assert own_axioms(written) == len(written) - len(example.ontology)


def test_an_imperfect_axiom_is_stated_but_not_asserted():
    terms = {"terms": [EX.Tall, EX.Ill], "pattern": "P1"}
    once = state_axiom(CLINIC, "Tall SubClassOf Ill", 0.9, **terms)
    twice = state_axiom(once, "Tall SubClassOf Ill", 0.8, **terms)
    assert list(map(number, twice.objects(None, PROB.value))) == [0.8]
    assert wb.Reasoner(twice).degree("cat", "Ill") == 0
    with pytest.raises(wb.WorkbenchError, match="from 0 to 1"):
        state_axiom(CLINIC, "Tall SubClassOf Ill", 1.5)


def test_a_class_is_matched_to_states_by_reasoning():
    onto = ontology(
        SCHEMA + PEOPLE + ":Ill rdfs:subClassOf :Unwell . :Unwell rdfs:subClassOf :Ill ."
    )
    for claim, expected in (("Unwell", DAN_ILL), ("Patient and Ill", DAN_ILL)):
        assert type_probability(onto, NETWORK, "dan", claim).probability == pytest.approx(expected)


def test_probable_axioms_and_a_network_add_no_second_header():
    onto = ontology("<urn:ward> a owl:Ontology . :a a :Ill .")
    apart = state_axiom(wb.Ontology.from_triples([]), "Ill SubClassOf Tall", 0.9)
    both = wb.embed_network(onto.edit(add=apart.triples()), NETWORK)
    for made in (onto.edit(add=apart.triples()), both):
        assert made.subjects(RDF.type, OWL.Ontology) == ["urn:ward"]
