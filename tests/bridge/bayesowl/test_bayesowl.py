from itertools import product

import numpy as np
import pytest

import workbench as wb
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.bridge.bayesowl.fitting import taxonomy_network
from workbench.bridge.bayesowl.targets import load_probabilities
from workbench.core.errors import NoConvergence, TooLarge, UnreadableFile
from workbench.core.files import named_bytes

VEHICLES = """
:Car rdfs:subClassOf :Vehicle . :Bike rdfs:subClassOf :Vehicle .
:Vehicle owl:disjointUnionOf ( :Car :Bike ) .
:Electric rdfs:subClassOf :Vehicle . :Cycle owl:equivalentClass :Bike .
:EBike owl:equivalentClass [ owl:intersectionOf ( :Bike :Electric ) ] .
:Other owl:complementOf :Vehicle .
"""


def test_the_published_example_meets_its_probabilities():
    stated = load_probabilities(shared("ontologies/bayesowl/prob.owl"))
    assert len(stated) == 6
    network = taxonomy_network(
        wb.load_ontology(shared("ontologies/bayesowl/nature.owl")), stated
    ).network
    for text, probability in stated.items():
        event, _, given = text.partition(" | ")
        beliefs = wb.query(network, {given: "yes"} if given else {})
        assert beliefs[event]["yes"] == pytest.approx(probability, abs=1e-6)
    assert wb.query(network, {"Human": "yes", "Male": "no"})["Woman"]["yes"] == pytest.approx(1)
    assert wb.query(network, {"Male": "yes"})["Female"]["yes"] == 0


def test_the_fit_is_the_limit_of_proportional_fitting_on_the_whole_joint():
    fit = taxonomy_network(ontology(VEHICLES), {"Vehicle": 0.8, "Car": 0.5, "EBike": 0.05})
    names = list(fit.network.nodes)
    worlds = [dict(zip(names, world, strict=True)) for world in product([0, 1], repeat=len(names))]

    def joint(network):
        cells = [
            [n.cpt[(*(w[p] for p in n.parents), w.get(n.name, 0))] for n in network.nodes.values()]
            for w in worlds
        ]
        return np.prod(cells, axis=1) / np.prod(cells, axis=1).sum()

    expected = joint(fit.translation.network)
    assert (expected > 0).sum() == 5  # Not a vehicle; or a car or a bike, electric or not.
    for _ in range(500):
        for name, target in (("Vehicle", 0.8), ("Car", 0.5), ("EBike", 0.05)):
            inside = np.array([world[name] == 0 for world in worlds])
            now = expected[inside].sum()
            expected *= np.where(inside, target / now, (1 - target) / (1 - now))
    assert joint(fit.network) == pytest.approx(expected, abs=1e-7)


def test_counts_leave_out_the_loosely_classified():
    onto = ontology(
        VEHICLES
        + ":a a :Car . :b a :Car, :Electric . :c a :Bike, :Electric . "
        + ":d a :Bike . :e a :Bike . :f a :Vehicle ."
    )
    fit = taxonomy_network(onto)
    beliefs = wb.query(fit.network)
    shares = {
        name: beliefs[name]["yes"] for name in ("Vehicle", "Car", "Electric", "EBike", "Other")
    }
    assert shares == pytest.approx(
        {"Vehicle": 1, "Car": 0.4, "Electric": 0.4, "EBike": 0.2, "Other": 0}, abs=1e-5
    )
    assert "5 individuals (1 more" in fit.summary


@pytest.mark.parametrize(
    "stated", [{"Car": 0.7, "Bike": 0.6}, {"Car": 1, "Bike": 1}, {"Car | Bike": 0.5}]
)
def test_contradictory_probabilities_are_named(stated):
    with pytest.raises(NoConvergence, match=r"P\(Car"):
        taxonomy_network(ontology(VEHICLES), stated)


def siblings(count):
    names = [f":Kind{i}" for i in range(count)]
    return " ".join(f"{name} rdfs:subClassOf :Top ." for name in names), " ".join(names)


def test_a_wide_family_keeps_its_distribution_and_stays_small():
    declared, names = siblings(40)
    onto = ontology(f"{declared} :Top owl:disjointUnionOf ( {names} ) .")
    # Before the logic holds, "nothing" weighs 1/2 and each lone kind 1/2 * 1/2^40.
    top = wb.query(taxonomy_network(onto, {}).network)["Top"]["yes"]
    assert top == pytest.approx(40 / (40 + 2**40), rel=1e-6, abs=0)
    network = taxonomy_network(onto, {"Top": 0.5, "Kind3 | Top": 0.22}).network
    assert wb.query(network)["Kind7"]["yes"] == pytest.approx(0.5 * 0.78 / 39)
    assert wb.query(network, {"Kind3": "yes"})["Kind7"]["yes"] == 0


def test_a_tangled_taxonomy_is_refused_and_a_branch_of_it_is_not():
    declared, names = siblings(40)
    onto = ontology(f"{VEHICLES} {declared} :Top owl:unionOf ( {names} ) .")
    with pytest.raises(TooLarge, match="smaller branch"):
        taxonomy_network(onto, {})
    assert len(taxonomy_network(onto, {}, classes=["Vehicle"]).network) == 6


def test_a_file_without_probabilities_is_refused():
    with pytest.raises(UnreadableFile, match="no BayesOWL"):
        load_probabilities(named_bytes("a.owl", b"<a/>"))
