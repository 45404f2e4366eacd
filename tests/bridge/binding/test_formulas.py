"""Nodes for class expressions and aggregates, against SPARQL and plain Python."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.bridge.clinic import datatype
from tests.bridge.visits import SCHEMA, hospital, records
from tests.turtle import EX, ontology
from workbench import limits
from workbench.bridge.binding.features import feature_of

PATIENTS = records(40)
ONTO = hospital(PATIENTS, ill=range(0, 40, 3))
MIXED = [
    "Ill",
    "count(hasVisit[Emergency])",
    "maximum(hasVisit, glucose)",
    "most(hasVisit, glucose some HighGlucose)",
    "hasVisit only Emergency",
    "hasVisit some (glucose some HighGlucose)",
]
URGENT = "?v a/rdfs:subClassOf* :Emergency"


def bound(onto, names, **options):
    return wb.bind_network(onto, names, population="Patient", **options)


def column(onto, text, **options):
    return wb.case_table(onto, bound(onto, {"x": text}), **options)["x"].tolist()


def same(found, expected):
    np.testing.assert_allclose(np.array(found, float), np.array(expected, float), atol=1e-9)


@pytest.mark.parametrize(
    ("text", "select", "pattern", "nothing"),
    [
        ("count(hasVisit)", "COUNT(?v)", "", 0),
        ("count(hasVisit[Emergency])", "COUNT(DISTINCT ?v)", URGENT, 0),
        ("count(hasVisit, hasDrug)", "COUNT(DISTINCT ?x)", "?v :hasDrug ?x", 0),
        (
            "count(hasVisit[Emergency], hasDrug[Opioid])",
            "COUNT(DISTINCT ?x)",
            f"{URGENT} . ?v :hasDrug ?x . ?x a :Opioid",
            0,
        ),
        ("count(hasVisit, glucose)", "COUNT(?x)", "?v :glucose ?x", 0),
        ("sum(hasVisit, pulse)", "SUM(?x)", "?v :pulse ?x", 0),
        ("mean(hasVisit, glucose)", "AVG(?x)", "?v :glucose ?x", np.nan),
        ("minimum(hasVisit, glucose)", "MIN(?x)", "?v :glucose ?x", np.nan),
        ("maximum(hasVisit[Emergency], pulse)", "MAX(?x)", f"{URGENT} . ?v :pulse ?x", np.nan),
    ],
)
def test_aggregates_agree_with_sparql(text, select, pattern, nothing):
    rows = wb.sparql(
        ONTO, f"SELECT ?p ({select} AS ?n) {{ ?p :hasVisit ?v . {pattern} }} GROUP BY ?p"
    )
    known = {str(p)[-4:]: n for p, n in zip(rows.p, rows.n, strict=True)}
    same(column(ONTO, text), [known.get(f"{n:04}", nothing) for n in range(40)])


def high(patient):
    values = [visit["glucose"] for visit in patient["visits"] if visit["glucose"]]
    return np.clip((np.array(values) - 6) / 4, 0, 1)


def test_fuzzy_shares_count_degrees_and_leave_out_the_unmeasured():
    shares = np.array([high(p).mean() if len(high(p)) else np.nan for p in PATIENTS])
    same(column(ONTO, "share(hasVisit, glucose some HighGlucose)"), shares)
    same(column(ONTO, MIXED[3]), np.clip((shares - 0.3) / 0.5, 0, 1))
    same(
        column(ONTO, "count(hasVisit[glucose some HighGlucose])"), [high(p).sum() for p in PATIENTS]
    )
    same(column(ONTO, MIXED[5]), [high(p).max(initial=0) for p in PATIENTS])


def kinds(patient):
    return [visit["kind"] for visit in patient["visits"]]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("hasVisit min 2 Emergency", lambda p: len(kinds(p)) - kinds(p).count("Visit") >= 2),
        ("hasVisit only Emergency", lambda p: "Visit" not in kinds(p)),
        ("hasVisit exactly 2", lambda p: len(kinds(p)) == 2),
        ("not Smoker", lambda p: not p["smoker"]),
        ("age some integer[> 50]", lambda p: p["age"] > 50),
        ("not Smoker and age some integer[> 50]", lambda p: not p["smoker"] and p["age"] > 50),
        ("Smoker or hasVisit max 1", lambda p: p["smoker"] or len(kinds(p)) <= 1),
        ("hasVisit min 2 (not Night)", lambda p: len(kinds(p)) - kinds(p).count("Night") >= 2),
        (
            "hasVisit some (Emergency and not (hasDrug value d1))",
            lambda p: any(v["kind"] != "Visit" and 1 not in v["drugs"] for v in p["visits"]),
        ),
    ],
)
def test_expressions_agree_with_the_records(text, rule):
    assert column(ONTO, text) == ["yes" if rule(p) else "no" for p in PATIENTS]


def test_a_missing_measurement_is_no_denial_and_an_unnamed_visit_counts():
    onto = ontology(
        SCHEMA + ":a a :Patient ; :age 70 . :b a :Patient ; :age 30 ."
        ":c a :Patient, [ owl:onProperty :hasVisit ; owl:someValuesFrom :Night ] ."
    )
    assert column(onto, "age some integer[> 50]") == ["yes", "no", np.nan]
    assert column(onto, "not (hasVisit some Emergency)") == ["yes", "yes", "no"]
    assert column(onto, "age min 1") == ["yes", "yes", "no"]


def test_links_backwards_twin_names_and_values_of_the_case_itself():
    turned = hospital(PATIENTS, backwards=True)
    same(column(turned, "mean(inverse ofPatient, pulse)"), column(ONTO, "mean(hasVisit, pulse)"))
    onto = ontology(
        SCHEMA + ":a :hasVisit :v, :w ; :pulse 60, 80 . :v owl:sameAs :w ; :pulse 70 ."
        ":b :hasVisit :u . :c a :Patient ."
    )
    same(column(onto, "count(hasVisit)"), [1, 1, 0])
    same(column(onto, "sum(hasVisit, pulse)"), [70, np.nan, 0])
    same(column(onto, "maximum(pulse)"), [80, np.nan, np.nan])


def test_a_count_of_nothing_is_zero_unless_that_is_unknown():
    net = bound(ONTO, {"n": "count(hasVisit[Night])"})
    assert "counted as 0" in wb.learn(net, wb.case_table(ONTO, net)).summary
    counts = wb.case_table(ONTO, wb.set_unstated(net, "unknown"))["n"]
    same(counts, [kinds(p).count("Night") if p["visits"] else np.nan for p in PATIENTS])


def test_labels_units_and_states_come_from_the_ontology():
    nodes = list(bound(ONTO, MIXED[1:4]).nodes.values())
    assert [node.label for node in nodes] == [
        "Number of emergency visits",
        "Highest glucose of any visit",
        "Most visits have high glucose",
    ]
    assert [node.name for node in nodes] == MIXED[1:4]
    assert (nodes[1].unit, nodes[1].states) == ("mmol/L", ("normal", "high"))


@pytest.fixture(scope="module")
def learned():
    net = bound(ONTO, MIXED, target="Ill")
    return wb.learn(net, wb.case_table(ONTO, net)).network


@pytest.mark.parametrize("vocabulary", ["uofbn", "prob"])
def test_they_survive_a_file(learned, vocabulary, tmp_path):
    wb.save_ontology(wb.embed_network(ONTO, learned, vocabulary=vocabulary), tmp_path / "o.owl")
    assert wb.extract_network(wb.load_ontology(tmp_path / "o.owl")) == learned


def test_one_patient_alone_gets_the_same_answer(learned):
    chances = wb.predict(learned, wb.case_table(ONTO, learned), "Ill")
    posteriors = wb.sparql(
        wb.write_posteriors(ONTO, learned, list(learned.nodes), blind=True),
        "SELECT ?p { ?c prob:subject ?who ; prob:node 'Ill' ; prob:state 'yes' ."
        "[] prob:about ?c ; prob:hasProbability/prob:value ?p } ORDER BY ?who",
    )
    same(posteriors.p, chances.iloc[:, 0])
    empty = next(n for n, p in enumerate(PATIENTS) if not p["visits"])
    for n in (1, 2, empty):
        alone = wb.type_probability(hospital([PATIENTS[n]]), learned, "p0000", "Ill")
        assert alone.probability == pytest.approx(chances.iloc[n, 0])


def test_a_project_keeps_them_and_they_follow_a_reshaped_term(learned, tmp_path):
    project = wb.Project.create(tmp_path / "p", parts={"ontology": ONTO, "network": learned})
    assert wb.Project(tmp_path / "p").network == learned
    moved = ontology(datatype("HighGlucose", "rightshoulder", 7, 11)).triples(p=EX.fuzzyLabel)
    edited = ONTO.edit(add=moved, remove=ONTO.triples(EX.HighGlucose, EX.fuzzyLabel))
    project.save("Moved a term", ontology=edited)
    assert project.network.nodes[MIXED[2]].memberships[1].parameters == (7, 11)


def test_they_move_to_another_ontology(learned):
    other = wb.Ontology.from_triples(
        [tuple(term.replace("test#", "other#") for term in t) for t in ONTO.triples()]
    )
    used = {iri for node in learned.nodes.values() for iri in feature_of(node).mentioned}
    pairs = {iri: iri.replace("test#", "other#") for iri in (*used, EX.Patient)}
    moved = wb.rebind_network(learned, pairs)
    pd.testing.assert_frame_equal(wb.case_table(other, moved), wb.case_table(ONTO, learned))
    assert wb.case_table(other, learned).empty


@pytest.mark.parametrize(
    ("target", "hidden"),
    [
        ("hasVisit some Emergency", {"urgent", "nights"}),
        ("count(hasVisit[Emergency])", {"urgent", "nights"}),
        ("mean(hasVisit, glucose)", {"highest"}),
        ("age some integer[> 50]", {"age"}),
        ("Ill", set()),
    ],
)
def test_hiding_a_target_hides_what_would_give_it_away(target, hidden):
    names = {
        "urgent": "share(hasVisit, Emergency)",
        "nights": "count(hasVisit[Night])",
        "visits": "count(hasVisit)",
        "highest": "maximum(hasVisit, glucose)",
        "age": "age",
    }
    net = bound(ONTO, {"y": target, **names}, target="y")
    calm = next(n for n, p in enumerate(PATIENTS) if set(kinds(p)) == {"Visit"} and len(high(p)))
    state = net.nodes["y"].states[0]
    verdict = wb.state_probability(ONTO, net, f"p{calm:04}", "y", state, blind=True)
    assert names.keys() - verdict.evidence.keys() == hidden


def test_a_column_of_single_values_is_not_taken_for_their_maximum(learned):
    found = wb.match_columns(learned, pd.DataFrame({"Ill": ["yes"], "glucose": [5.0]}))
    assert list(found.columns) == ["Ill"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("maximum(hasVisit)", "ends with the data property"),
        ("count(glucose, hasDrug)", "cannot be followed"),
        ("share(hasVisit)", "property and then a class"),
        ("count(hasVisit[Emergncy])", "Emergency"),
        ("count(hasVisit", "closing bracket"),
        ("hasVisit some Nihgt", "Night"),
    ],
)
def test_a_slip_is_named(text, reason):
    with pytest.raises(wb.WorkbenchError, match=reason):
        bound(ONTO, [text])


def test_a_path_that_fans_out_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PATH_PAIRS", 50)
    with pytest.raises(wb.WorkbenchError, match="PATH_PAIRS"):
        wb.aggregate_node(ONTO, "count(hasVisit, hasDrug, inverse hasDrug)")
