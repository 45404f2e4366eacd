"""What silence means, and that tables, questions and posteriors agree on it."""

from itertools import pairwise, product

import pandas as pd
import pytest

import workbench as wb
from tests.bridge.clinic import PEOPLE, SCHEMA, patients
from tests.turtle import EX, ontology
from workbench.bridge.binding.unstated import Statements
from workbench.bridge.storage.vocabulary import PROB

POSTERIORS = """SELECT ?who ?p { [] prob:about ?clause ; prob:hasProbability/prob:value ?p .
    ?clause prob:subject ?who ; prob:node "Ill" ; prob:state "yes" }"""


def fitted(onto, nodes=("Ill", "Smoker")):
    network = wb.bind_network(onto, nodes, target=nodes[0], population="Patient")
    cases = wb.case_table(onto, network)
    return wb.learn(network, cases, smoothing=0.01), cases


def written(onto):
    return wb.sparql(onto, POSTERIORS).set_index("who")["p"]


@pytest.mark.parametrize("denied", [0, 1, 3])
def test_a_few_denials_change_nothing(denied):
    fit, _ = fitted(patients(denied=denied))
    assert fit.network.nodes["Ill"].binding.unstated == "no"
    assert fit.network.nodes["Ill"].cpt[0] == pytest.approx(0.22, abs=1e-3)
    assert f"Ill is not stated of {156 - denied} cases, counted as “no”" in fit.summary


def test_an_author_who_states_both_leaves_the_rest_unknown():
    fit, cases = fitted(patients(denied=120))
    assert (fit.network.nodes["Ill"].binding.unstated, cases.Ill.isna().sum()) == ("unknown", 36)


def test_learning_asks_where_the_cases_do_not_settle_it():
    onto = patients(denied=40)
    with pytest.raises(wb.WorkbenchError, match=r"not stated of 116.*22%.*52%"):
        fitted(onto)
    network = wb.set_unstated(wb.bind_network(onto, "Ill", population="Patient"), "no")
    assert wb.learn(network, wb.case_table(onto, network), smoothing=0).network.nodes["Ill"].cpt[
        0
    ] == pytest.approx(0.22)
    assert wb.learn(network, wb.case_table(onto, network, closed_world=False)).rows == 200


def test_one_more_denial_never_turns_no_into_unknown():
    for yes, rest in product(range(1, 40), repeat=2):
        readings = [Statements(yes, no, rest - no).reading for no in range(rest)]
        assert ("no", "unknown") not in set(pairwise(readings))


def test_a_choice_holds_for_other_cases():
    network = fitted(patients())[0].network
    other = ontology(":Smoker a owl:Class . :new a :Patient .")
    assert wb.individual_evidence(other, network, "new") == {"Smoker": "no"}


def test_a_measurement_takes_no_choice():
    with pytest.raises(wb.WorkbenchError, match="simply missing"):
        wb.set_unstated(wb.load_example("cancer").network, {"calcium": "no"})


def test_without_a_population_those_without_a_finding_are_cases_too():
    onto = patients()
    assert len(wb.case_table(onto, wb.bind_network(onto, ["Ill", "Smoker"]))) == 200


@pytest.mark.parametrize("blind", [False, True])
def test_one_individual_has_one_answer(blind):
    onto = patients(":Ill rdfs:subClassOf :Treated .")
    fit, cases = fitted(onto, ("Ill", "Smoker", "Treated"))
    scores = wb.predict(fit.network, cases, "Ill")["Ill", "yes"]
    stored = written(wb.write_posteriors(onto, fit.network, blind=blind))
    for who, chance in {"p0": 0.5, "p40": 0.5, "p60": 0.1, "p100": 0.1}.items():
        assert scores[who] == pytest.approx(chance, abs=1e-3)
        expected = 1 if cases.Ill[who] == "yes" and not blind else scores[who]
        verdict = wb.type_probability(onto, fit.network, who, "Ill", blind=blind)
        assert (verdict.probability, stored[EX[who]]) == pytest.approx((expected, expected))
    assert "counted as “no”: Smoker" in verdict.summary


@pytest.mark.parametrize(
    "axiom",
    [
        ":Ill rdfs:subClassOf :Treated .",
        ":Treated owl:equivalentClass :Ill .",
        ":Treated owl:equivalentClass [ owl:complementOf :Ill ] .",
        "[ owl:intersectionOf ( :Ill :Smoker ) ] rdfs:subClassOf :Treated .",
        """:Ill rdfs:subClassOf [ owl:onProperty :takes ; owl:hasValue :pill ] .
           :takes a owl:ObjectProperty ; rdfs:domain :Treated .""",
    ],
)
def test_validation_hides_what_follows_only_from_the_target(axiom):
    onto = patients(f":Treated a owl:Class . {axiom}")
    network = wb.bind_network(onto, ["Ill", "Treated"], target="Ill", population="Patient")
    cases = wb.case_table(onto, network)
    assert wb.cross_validate(network, cases, folds=2, methods=["virtual"]).accuracy == 0.78


def test_what_is_stated_in_its_own_right_is_not_hidden():
    onto = patients(":Ill rdfs:subClassOf :Treated . :p0 a :Treated . :p100 a :Treated .")
    network = fitted(onto, ("Ill", "Treated"))[0].network
    found = [wb.type_probability(onto, network, p, "Ill", blind=True) for p in ("p0", "p1", "p100")]
    assert [verdict.evidence for verdict in found] == [{"Treated": "yes"}, {}, {"Treated": "yes"}]


def test_a_stored_network_has_its_own_posteriors_beside_it():
    onto = patients()
    network = fitted(onto)[0].network
    scored = wb.write_posteriors(onto, network, blind=True)
    changed = network.with_tables({"Ill": [0.5, 0.5]})
    fresh = written(wb.write_posteriors(onto, changed, blind=True)).sort_index()
    assert written(wb.embed_network(scored, changed)).sort_index().equals(fresh)
    assert written(wb.write_posteriors(scored, changed, "Smoker")).sort_index().equals(fresh)
    assert not wb.embed_network(scored, wb.bind_network(onto, "Smoker")).triples(p=PROB.subject)


AGES = [20 + 7 * i % 71 for i in range(60)]


@pytest.mark.parametrize("more", ["", ":p0 :age 21 .", ":new a :Patient ."])
def test_a_measurement_settles_its_classes_though_nothing_says_functional(more):
    people = "".join(f":p{i} a :Patient ; :age {age} ." for i, age in enumerate(AGES))
    high = wb.Membership("rightshoulder", (60, 80))
    onto = wb.make_fuzzy(ontology(people + more), "age", {"high": high})
    cases = wb.case_table(onto, wb.bind_network(onto, "HighAge", population="Patient")).HighAge
    assert [cases[f"p{i}"] for i in range(60)] == pytest.approx(high(AGES))
    assert cases.count() == 60


def test_a_class_of_a_measurement_and_a_silent_class_follows_both():
    onto = ontology("""
        :Risky owl:equivalentClass [ owl:intersectionOf ( :Smoker [ owl:onProperty :age ;
            owl:someValuesFrom [ owl:onDatatype xsd:integer ;
            owl:withRestrictions ( [ xsd:minInclusive 60 ] ) ] ] ) ] .
        :a a :Patient, :Smoker ; :age 70 . :b a :Patient ; :age 70 .
        :c a :Patient, :Smoker ; :age 30 . :d a :Patient, :Smoker .""")
    cases = wb.case_table(onto, wb.bind_network(onto, "Risky", population="Patient"))
    assert cases.Risky.dropna().to_dict() == {"a": "yes", "b": "no", "c": "no"}


def test_a_case_table_can_be_saved(tmp_path):
    cases = fitted(patients())[1]
    cases.to_parquet(tmp_path / "cases.parquet")
    assert pd.read_parquet(tmp_path / "cases.parquet").equals(cases)


def test_one_denial_changes_little_or_is_a_question():
    for yes, rest in product(range(1, 40), range(2, 200)):
        after = Statements(yes, 1, rest - 1)
        if rest >= 10:
            assert after.reading == "no"
        elif after.reading != "no" and not after.matters:
            assert yes / (yes + 1) - yes / (yes + rest) <= 0.05


def test_the_summary_counts_the_cases_that_stay_unknown():
    assert "Ill is not stated of 36 cases, left unknown" in fitted(patients(denied=120))[0].summary


def test_cases_that_have_lost_their_ontology_do_not_give_the_target_away(tmp_path):
    onto = patients(":Ill rdfs:subClassOf :Treated .")
    fit, cases = fitted(onto, ("Ill", "Smoker", "Treated"))
    network, options = fit.network, {"folds": 2, "methods": ["virtual"]}
    honest = wb.cross_validate(network, cases, "Ill", **options).accuracy
    assert wb.cross_validate(network, cases.reset_index(), "Ill", **options).accuracy == honest
    wb.save_table(cases, tmp_path / "cases.csv")
    cases.to_parquet(tmp_path / "cases.parquet")
    saved = [wb.load_table(tmp_path / "cases.csv"), pd.read_parquet(tmp_path / "cases.parquet")]
    for table in (*saved, cases.reset_index(drop=True), cases.rename(columns=str.lower)):
        with pytest.raises(wb.WorkbenchError, match="Treated is yes in all 44 cases"):
            wb.predict(network, table, "Ill")
        with pytest.raises(wb.WorkbenchError, match="Treated is yes in all 44 cases") as asked:
            wb.cross_validate(network, table, "Ill", **options)
        unread, observed = (
            wb.cross_validate(network, table, "Ill", fixes=way.value, **options).accuracy
            for way in asked.value.remedies
        )
        assert (unread < 0.8, observed) == (True, 1)
    with pytest.raises(wb.WorkbenchError, match="gives the answer away"):
        wb.cross_validate(wb.suggest_network(saved[0].iloc[:, 1:], "Ill"), saved[0], **options)
    innocent = saved[0].drop(columns="Treated")
    assert wb.cross_validate(network, innocent, "Ill", **options).accuracy < 0.8


def test_a_suggestion_keeps_the_states_of_which_a_case_table_reports():
    ages = "".join(f":q{i} a :Patient ; :hasAge {30 + 3 * i} ." for i in range(20))
    onto = ontology(SCHEMA + PEOPLE + ages)
    network = wb.bind_network(onto, ["hasAge"], population="Patient")
    cases = wb.case_table(onto, network)
    cases["hasAge"] = cases["hasAge"].astype(object)
    cases.at["dan", "hasAge"] = dict(zip(network.nodes["hasAge"].states, (0.2, 0.8), strict=True))
    fits = [wb.learn(net, cases) for net in (wb.suggest_network(cases), network)]
    assert fits[0].log_likelihood == pytest.approx(fits[1].log_likelihood)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_saved_case_table_keeps_its_uncertain_reports(tmp_path, ending):
    example = wb.load_example("tumour")
    cases = wb.case_table(example.ontology, example.network)[:60]
    assert any(isinstance(cell, dict) for cell in cases["DistortedNuclei"])
    wb.save_table(cases, path := tmp_path / f"cases.{ending}")
    fits = [wb.learn(example.network, table) for table in (cases, wb.load_table(path))]
    assert fits[1].log_likelihood == pytest.approx(fits[0].log_likelihood)
