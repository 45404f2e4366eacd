import numpy as np
import pytest

import workbench as wb
from tests.fuzzy.writing import build
from tests.turtle import EX
from workbench.examples.example import load_example
from workbench.fuzzy.defuzzification import defuzzify
from workbench.fuzzy.membership import Membership
from workbench.fuzzy.partitions import METHODS, from_ramps, propose_partition, ramps_of
from workbench.fuzzy.plots import plot_memberships
from workbench.fuzzy.states import property_states
from workbench.ontology.terms import RDF
from workbench.reasoning.fuzzifying import make_fuzzy

RANDOM = np.random.default_rng(0)
COLUMNS = {
    "skewed": RANDOM.lognormal(0, 2, 500),
    "gaps": np.where(RANDOM.random(200) < 0.4, np.nan, RANDOM.normal(size=200)),
    "mostly zero": np.r_[np.zeros(190), np.arange(10)],
    "two values": np.tile([0.0, 1.0], 20),
    "constant": np.full(9, 7.0),
    "one": np.array([0.0]),
    "tiny steps": 1e9 + RANDOM.random(100) * 1e-3,
    "infinite": np.r_[np.inf, -np.inf, 1e-12 * np.arange(30)],
}
PRICES = ":a :hasPrice 0 . :b :hasPrice 5 . :c :hasPrice 20 ."


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", COLUMNS)
def test_degrees_sum_to_one_everywhere(name, method):
    column = COLUMNS[name]
    for count in (2, 3, 7):
        states = propose_partition(column, count, method, target=np.argsort(column) % 3)
        knots = [knot for state in states.values() for knot in state.knots]
        x = np.r_[column[~np.isnan(column)], knots, -1e30, 1e30]
        assert 2 <= len(states) <= count
        assert sum(state(x) for state in states.values()) == pytest.approx(1)
        assert from_ramps(ramps_of(states)) == states


def test_c_means_finds_the_clusters():
    values = np.concatenate([RANDOM.normal(centre, 1, 3000) for centre in (10, 30, 80)])
    assert [*propose_partition(values).values()][1].parameters == pytest.approx(
        (10, 30, 80), abs=0.5
    )


def test_entropy_cuts_where_the_target_changes_and_no_further():
    x = np.arange(1000) / 10
    states = propose_partition(x, 5, "entropy", target=np.where((x > 30) & (x < 70), "in", "out"))
    assert np.ravel(ramps_of(states)) == pytest.approx([25, 35, 65, 75], abs=0.2)


def test_no_numbers_is_an_error():
    with pytest.raises(wb.WorkbenchError, match="no numbers"):
        propose_partition([np.nan])


def test_curves_with_a_gap_are_not_a_partition():
    states = {"a": Membership("leftshoulder", (0, 1)), "b": Membership("rightshoulder", (2, 3))}
    assert ramps_of(states) is None


def test_defuzzifying_weights_the_centroids():
    states = [Membership("leftshoulder", (0, 3)), Membership("crisp", (8, 8))]
    assert defuzzify(states, [[1, 0], [0.5, 0.5]], (0, 10)) == pytest.approx([1, 4.5])


def test_the_figure_reads_off_the_marked_value():
    figure = plot_memberships(from_ramps([(0, 4)], ["<b>", "high"]), values=[1, np.nan], mark=1)
    assert [trace.name for trace in figure.data[:3]] == ["values", "&lt;b&gt;", "high"]
    assert figure.data[-1].y == (0.75, 0.25)


@pytest.mark.parametrize("ending", [".ttl", ".owl"])
def test_a_crisp_ontology_made_fuzzy_survives_saving(tmp_path, ending):
    crisp = build(PRICES)
    wb.save_ontology(
        make_fuzzy(crisp, "hasPrice", method="even", functional=True), tmp_path / f"o{ending}"
    )
    fuzzy = wb.load_ontology(tmp_path / f"o{ending}")
    assert fuzzy.problems.empty
    assert set(crisp.triples()) <= set(fuzzy.triples())
    assert list(property_states(fuzzy, "hasPrice")) == ["under 5", "5 to 15", "over 15"]
    assert wb.Reasoner(fuzzy).degree("b", "PriceUnder5 and not 'price over 15'") == 0.5


def test_a_second_partition_replaces_the_first_but_keeps_what_was_built_on():
    crisp, two = build(PRICES), from_ramps([(0, 10)], ["low", "dear"])
    three = make_fuzzy(crisp, "hasPrice", method="even")
    assert len(make_fuzzy(three, "hasPrice", two)) == len(make_fuzzy(crisp, "hasPrice", two))
    used = make_fuzzy(three.edit(add=[(EX.z, RDF.type, EX.PriceOver15)]), "hasPrice", two)
    assert set(property_states(used, "hasPrice")) == {"low", "dear", "over 15"}


def test_reshaping_a_state_changes_the_classes_defined_by_it():
    onto = load_example("wine").ontology
    fuzzy = make_fuzzy(onto, "alcohol", from_ramps([(10, 11)], ["light", "strong"]))
    assert len(fuzzy) == len(onto)
    assert wb.Reasoner(fuzzy).degree("Morning Dew", "light wine") == 0.5


def test_new_names_never_take_over_an_entity():
    onto = build(PRICES, ":LowPrice a owl:Class .")
    fuzzy = make_fuzzy(onto, "hasPrice", from_ramps([(0, 1), (1, 2)], ["low", "<5", ">5"]))
    assert fuzzy.triples(EX.LowPrice) == onto.triples(EX.LowPrice)
    assert list(property_states(fuzzy, "hasPrice")) == ["low", "<5", ">5"]
