"""Aggregates that the cases rank and pick."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.bridge.visits import hospital, records
from tests.turtle import EX, ontology
from workbench.bayes import editing
from workbench.bayes.structure import picking
from workbench.bayes.structure.screening import gives_away, pick_columns
from workbench.bridge.binding.aggregates import proposals
from workbench.bridge.suggestion import ColumnsLeftOut, RestatesTarget

PATIENTS = records(200, seed=1)
URGENT = np.array([sum(v["kind"] != "Visit" for v in p["visits"]) for p in PATIENTS])
FLIPPED = np.random.default_rng(0).random(200) < 0.08
ILL = set(np.flatnonzero((URGENT >= 2) != FLIPPED))
ONTO = hospital(PATIENTS, ILL)
PLANTED = "count(hasVisit[Emergency])"
QUICK = {"folds": 4, "methods": ["virtual"]}


@pytest.fixture(scope="module")
def net():
    return wb.suggest_network(ONTO, "Ill")


def test_the_best_candidate_is_the_planted_one_and_none_is_an_individual():
    numbered = "".join(f":p{n:04} :patientId {1000 + 7 * n} ." for n in range(200))
    found = wb.candidate_nodes(hospital(PATIENTS, ILL, numbered), target="Ill")
    assert (found.population, found.table.node[0]) == (EX.Patient, PLANTED)
    assert found.table.tells.is_monotonic_decreasing
    assert not {"Ill", "glucose", "patientId"} & found.nodes.keys()
    assert not any(name.startswith("v") for name in found.nodes)


def test_the_cases_are_the_wholes_unless_those_are_few_or_the_target_is_a_parts():
    sexes = "".join(f":p{n:04} :female {str(n % 2 == 0).lower()} ." for n in range(200))
    assert (
        wb.candidate_nodes(hospital(PATIENTS, more=sexes, backwards=True)).population == EX.Patient
    )
    wards = "".join(f":w{n % 3} a :Ward ; :holds :p{n:04} ." for n in range(200))
    assert wb.candidate_nodes(hospital(PATIENTS, more=wards), depth=0).population == EX.Patient
    above = ":Patient rdfs:subClassOf :Entity . :Visit rdfs:subClassOf :Entity ."
    assert wb.candidate_nodes(hospital(PATIENTS, more=above), depth=0).population == EX.Patient
    assert wb.candidate_nodes(ONTO, target="Emergency").population == EX.Visit


def test_the_network_finds_it_and_predicts(net):
    assert PLANTED in net.children("Ill")
    scores = wb.cross_validate(net, wb.case_table(ONTO, net), **QUICK)
    assert "aggregates" in scores.refitted
    assert scores.accuracy > 0.85
    assert wb.extract_network(wb.embed_network(ONTO, net)) == net


@pytest.mark.filterwarnings("ignore:Left out")
def test_links_that_point_to_the_case_are_searched_too():
    found = wb.suggest_network(hospital(PATIENTS, ILL, backwards=True), "Ill")
    assert "count(inverse ofPatient[Emergency])" in found.nodes


def test_a_random_target_gets_no_aggregate():
    ill = set(np.flatnonzero(np.random.default_rng(3).random(200) < 0.5))
    assert not any("(" in name for name in wb.suggest_network(hospital(PATIENTS, ill), "Ill").nodes)


def test_picks_that_were_luck_score_at_chance(monkeypatch):
    """The twenty that fit best are taken whatever they are worth, as an unlucky search would."""

    def luckiest(numbers, classes, given, most):
        fits = pd.DataFrame(numbers).corrwith(pd.Series(classes)).abs().fillna(0)
        return fits.nlargest(20).index.tolist()

    rng = np.random.default_rng(0)
    kinds = (
        f":c{n} :has :x{n}_{k} . :x{n}_{k} a {', '.join(f':K{i}' for i in rng.choice(150, 25))} ."
        for n in range(60)
        for k in range(3)
    )
    onto = ontology("".join([*kinds, *(f":c{n} a :Case{', :Ill' * (n % 2)} ." for n in range(60))]))
    monkeypatch.setattr(picking, "pick_columns", luckiest)
    lucky = wb.suggest_network(onto, "Ill", population="Case", structure="naive")
    cases = wb.case_table(onto, lucky)
    assert wb.cross_validate(lucky.replace(origin=""), cases, **QUICK).accuracy > 0.7
    assert wb.cross_validate(lucky, cases, **QUICK).accuracy < 0.6


def test_a_table_that_lost_its_ontology_cannot_be_cross_validated(net, tmp_path):
    wb.case_table(ONTO, net).to_csv(tmp_path / "cases.csv")
    with pytest.raises(wb.WorkbenchError, match="each fold must pick again"):
        wb.cross_validate(net, tmp_path / "cases.csv", **QUICK)


def test_what_the_user_removed_or_left_out_stays_out_of_the_folds(net):
    fewer = editing.remove_node(net, PLANTED).network
    picker = picking.Picker(fewer, wb.case_table(ONTO, fewer), ())
    assert PLANTED not in picker.pool.nodes
    blind = wb.suggest_network(ONTO, "Ill", kinds={"Emergency": "left out"})
    picker = picking.Picker(blind, wb.case_table(ONTO, blind), ())
    assert not any("Emergency" in name for name in (*blind.nodes, *picker.pool.nodes))


def test_a_node_that_restates_the_target_is_named():
    with pytest.warns(RestatesTarget, match=r"count\(hasVisit\[Emergency\]\)"):
        wb.suggest_network(hospital(PATIENTS, set(np.flatnonzero(URGENT >= 2))), "Ill")
    with pytest.warns(ColumnsLeftOut, match="ties it to the target"):
        found = wb.suggest_network(ONTO, "hasVisit some Emergency")
    assert not any("Emergency" in name or "Night" in name for name in found.children(found.target))


def test_without_a_target_the_parts_are_counted_and_averaged():
    assert {"count(hasVisit)", "mean(hasVisit, glucose)"} < wb.suggest_network(ONTO).nodes.keys()


@pytest.mark.filterwarnings("ignore:Left out")
def test_not_measured_is_the_same_evidence_for_a_table_and_for_one_patient():
    tested = "".join(
        f":p{n:04} :troponin {n % 17}.5 ." for n in range(200) if n in ILL or n % 9 < 1
    )
    onto = hospital([{**p, "visits": []} for p in PATIENTS], ILL, tested)
    found = wb.suggest_network(onto, "Ill", not_measured=["troponin"])
    cases = wb.case_table(onto, found)
    learned = wb.learn(found, cases).network
    chances = wb.predict(learned, cases, "Ill").iloc[:, 0]
    untested = cases.troponin.isna()
    assert chances[untested].mean() < 0.1 < 0.6 < chances[~untested].mean()
    for name in (untested.idxmax(), untested.idxmin()):
        verdict = wb.type_probability(onto, learned, name, "Ill", blind=True)
        assert verdict.probability == pytest.approx(chances[name])


def test_a_count_column_is_spotted_as_in_a_table():
    rows = [(a, b, c) for a in "xy" for b in ("low", "mid", "high") for c in ("no", "yes")]
    table = pd.DataFrame(rows, columns=["a", "b", "ill"]).assign(Freq=np.arange(12) ** 2 + 3)
    with pytest.warns(ColumnsLeftOut, match="count the cases"):
        found = wb.suggest_network(wb.ontology_from_table(table, target="ill"), "ill")
    assert "Freq" not in found.nodes


def test_picks_add_to_the_given_columns_and_serve_every_class():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(600, 450))
    classes = np.where(numbers[:, 7] > 0.5, 2, numbers[:, 420] > 0).astype(float)
    assert {7, 420} <= set(pick_columns(numbers, classes, np.empty((600, 0)), 3))
    assert 7 not in pick_columns(numbers, classes == 2, numbers[:, [7]] > 0.5, 3)


def test_only_a_stretch_of_values_for_each_class_gives_a_target_away():
    values = np.arange(90.0)
    assert gives_away(values, np.repeat([2, 0, 1], 30), ordered=True)
    assert not gives_away(values, np.arange(90) % 2, ordered=True)
    assert not gives_away(values, np.repeat([0, 1], 45), ordered=False)


def test_a_search_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(proposals, "MOST_TRIED", 5)
    with pytest.warns(ColumnsLeftOut, match="kept to the nearest"):
        wb.suggest_network(hospital(PATIENTS[:40], ILL), "Ill")


def test_each_of_many_disjoint_classes_is_ruled_out_for_the_members_of_the_others():
    kinds = [f":C{n}" for n in range(210)]
    each = "".join(f"{kind} rdfs:subClassOf :Top . {kind}i a {kind} ." for kind in kinds)
    group = f"[] a owl:AllDisjointClasses ; owl:members ( {' '.join(kinds)} ) ."
    onto = ontology(f"{each} {group} :open a :Top .")
    assert set(wb.candidate_nodes(onto, "Top").known.values()) == {210}
    assert len(wb.bind_network(onto, ["Top"]).nodes["Top"].states) == 210
    assert "C150" in str(wb.Reasoner(onto).explain("C150i", "not C3"))


def test_both_steps_of_a_path_are_narrowed_and_named_without_any_range():
    random, facts = np.random.default_rng(0), []
    for ship in range(80):
        facts.append(f":s{ship} a :Ship ; :insured {str(ship % 2 == 0).lower()} .")
        for trip in (f":s{ship}_{n}" for n in range(3)):
            icy, *frail = random.random(3) < 0.35
            facts.append(f":s{ship} :made {trip} . {trip} a :Trip {', :IcyTrip' * int(icy)} .")
            for n, own in enumerate(frail):
                facts.append(
                    f"{trip} :hasBox {trip}_{n} . {trip}_{n} a :Box {', :Glass' * int(own)} ."
                )
            facts += [f":s{ship} a :Late ."] * int(icy and any(frail))
    onto = ontology(" ".join(facts))
    best = wb.candidate_nodes(onto, "Ship", target="Late").table.iloc[0]
    assert best.node == "count(made[IcyTrip], hasBox[Glass])"
    assert wb.aggregate_node(onto, "count(made)").label == "Number of trips (made)"


def test_a_target_is_not_said_to_be_left_out():
    with pytest.warns(ColumnsLeftOut) as caught:
        wb.suggest_network(ONTO, "count(hasVisit)")
    assert not any("'count(hasVisit)'" in str(warning.message) for warning in caught)
