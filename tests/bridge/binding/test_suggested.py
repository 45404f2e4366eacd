"""A network suggested from an ontology."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.bridge.suggestion import ColumnsLeftOut

SCHEMA = """
:Patient a owl:Class . :Ill rdfs:subClassOf :Patient . :Treated rdfs:subClassOf :Patient .
:Ill rdfs:subClassOf :Treated . :Smoker rdfs:subClassOf :Patient .
"""


def test_what_follows_from_the_target_is_no_node():
    people = (
        f":p{n} a :Patient{', :Ill' * (n % 3 == 0)}{', :Smoker' * (n % 2)} ; :age {n % 17 * 3.5} ."
        for n in range(60)
    )
    with pytest.warns(ColumnsLeftOut, match="'Treated'. The ontology ties it to the target"):
        net = wb.suggest_network(ontology(SCHEMA + "".join(people)), "Ill", population="Patient")
    assert (set(net.nodes), net.target) == ({"Ill", "Smoker", "age"}, "Ill")


@pytest.mark.parametrize("terms", [True, False])
def test_noise_stays_noise_in_a_cross_validation(terms):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(80, 20)).round(2)).add_prefix("x")
    table["y"] = ["no", "yes"] * 40
    onto = wb.ontology_from_table(table, target="y")
    if not terms:
        onto = onto.edit(remove=onto.triples(p=f"{onto.iri}#fuzzyLabel"))
    net = wb.suggest_network(onto, "y", structure="naive")
    cases = wb.case_table(onto, net)
    assert len(net) == 21
    assert wb.cross_validate(wb.learn(net, cases).network, cases, folds=4).accuracy < 0.65


def test_the_example_keeps_its_own_terms_and_predicts_well():
    onto = wb.load_example("tumour").ontology
    net = wb.suggest_network(onto, target="Tumour")
    assert net.nodes["nuclearSize"].states == ("small", "medium", "large")
    assert not {"Malignant", "Benign"} & net.nodes.keys()
    assert 0.9 < wb.cross_validate(net, wb.case_table(onto, net), folds=3).accuracy < 0.99


def test_an_ontology_without_individuals_says_what_to_do():
    with pytest.raises(wb.WorkbenchError, match="no individuals"):
        wb.suggest_network(ontology(SCHEMA), "Ill", population="Patient")
