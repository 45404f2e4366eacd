"""Questions, answers and seeds, on the built-in example."""

import pytest

import workbench as wb
from tests.matching.pairs import named
from workbench.bridge.binding.building import rebind_network
from workbench.examples.example import load_example
from workbench.matching.alignment import Alignment
from workbench.matching.evaluation import evaluate_alignment
from workbench.matching.plots import draw_alignment, plot_calibration

HOSPITAL, CLINIC = "http://example.org/hospital#", "http://example.org/clinic#"


@pytest.fixture(scope="module")
def example():
    return load_example("clinics")


@pytest.fixture(scope="module")
def matching(example):
    return wb.match(example.ontology, example.other_ontology)


def probability(matching, source):
    return matching.candidates.set_index("source").probability[[HOSPITAL + source]].max()


def test_every_correspondence_has_a_probability_and_reasons(matching):
    table = matching.table
    assert table.probability.between(0.2, 1).all()
    assert table.probability.is_monotonic_decreasing
    assert (table.reasons != "").all()
    assert ("Discharge", "C11") not in named(matching)


def test_doubtful_pairs_are_asked_first_and_never_twice(matching, example):
    truth, asked = Alignment(example.reference).pairs(), []
    assert 0.15 < matching.questions().probability[0] < 0.85
    for _ in range(8):
        question = matching.questions(1).iloc[0]
        asked.append(pair := (question.source, question.target))
        matching = matching.answer(*pair, pair in truth)
    assert len(set(asked)) == 8
    assert matching.pairs() == truth


def test_an_answer_moves_the_others(matching):
    yes, no = (matching.answer("Disease", "disorder", same) for same in (True, False))
    assert probability(no, "HeartDisease") < probability(matching, "HeartDisease")
    assert probability(yes, "HeartDisease") > probability(matching, "HeartDisease")
    assert yes.table.status.value_counts()["accepted"] == 1
    assert no.rejected.source.tolist() == [HOSPITAL + "Disease"]
    assert ("Disease", "C07") not in named(no)


def test_an_answer_stands_against_any_evidence_and_displaces_what_it_contradicts(matching):
    answered = matching.answer("Discharge", "discharge", True)
    assert ("Discharge", "C11") in named(answered)
    assert ("Procedure", "C12") not in named(answered)
    assert answered.conflicts == []
    insisted = answered.answer("Procedure", "clinical procedure", True)
    assert {("Discharge", "C11"), ("Procedure", "C12")} <= named(insisted)
    assert [len(pairs) for pairs in insisted.conflicts] == [2]


def test_a_seed_is_evidence_in_either_direction_and_loses_no_row(example):
    rows = [
        (HOSPITAL + "GeneralPractitioner", CLINIC + "C06"),
        (HOSPITAL + "Smoker", CLINIC + "C03", "=", 1, "rejected"),
        (HOSPITAL + "Anaemia", CLINIC + "C07", "<"),
    ]
    for seed in (Alignment(rows), Alignment(rows).reversed()):
        seeded = wb.match(example.ontology, example.other_ontology, seed=seed)
        assert ("GeneralPractitioner", "C06") in named(seeded)
        assert ("Smoker", "C03") not in named(seeded)
        assert set(seeded.table.status) == {"unreviewed"}
        assert seeded.table.source[seeded.table.relation == "<"].tolist() == [HOSPITAL + "Anaemia"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "markov"}, "markov_logic"),
        ({"threshold": 40}, "between 0 and 1"),
        ({"kinds": ["classes"]}, "Did you mean 'class'"),
        ({"answers": {("Docter", "physician"): True}}, "Did you mean 'Doctor'"),
        ({"answers": {("Doctor", "age"): True}}, "different kinds"),
        ({"seed": Alignment([("urn:a", "urn:b")])}, "links no entities"),
        ({"background": "uberon.owl"}, "load_ontology"),
    ],
)
def test_mistakes_are_named(example, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.match(example.ontology, example.other_ontology, **options)


def test_a_rebound_network_scores_the_second_ontology(matching, example):
    network = rebind_network(example.network, matching, example.other_ontology)
    cases = wb.case_table(example.other_ontology, network)
    scores = wb.predict(network, cases, targets=["heart"])["heart"]["yes"]
    assert scores["visitor_1"] == pytest.approx(0.55)
    expected = wb.query(example.network, {"age": 52, "pressure": 139, "smoker": "yes"})
    assert scores["visitor_3"] == pytest.approx(expected["heart"]["yes"])


def test_scores_and_calibration_by_hand():
    rows = [("a", "x", "=", 0.9), ("b", "y", "=", 0.85), ("c", "z", "=", 0.5), ("d", "w", "<", 0.5)]
    reference = Alignment([("x", "a"), ("z", "c"), ("w", "d", ">"), ("u", "e"), ("v", "f")])
    evaluation = evaluate_alignment(Alignment(rows), reference)
    assert (evaluation.precision, evaluation.recall) == (0.75, 0.6)
    assert evaluation.f1 == pytest.approx(2 / 3)
    assert evaluation.calibration.to_numpy().tolist() == [[0.5, 1, 2], [0.875, 0.5, 2]]
    assert list(plot_calibration(evaluation.calibration).data[1].y) == [1, 0.5]
    assert evaluate_alignment(Alignment(), Alignment()).f1 == 0


def test_the_drawing_indents_children_and_joins_the_matches(matching, example):
    drawing = draw_alignment(example.ontology, example.other_ontology, matching.table)
    rows = {node.id: node.position[1] for node in drawing.nodes}
    assert len(drawing.edges) == len(matching)
    assert rows[f"source:{HOSPITAL}Person"] < rows[f"source:{HOSPITAL}Patient"]
    focus = HOSPITAL + "Anaemia", CLINIC + "C10"
    near = draw_alignment(example.ontology, example.other_ontology, matching.table, focus=focus)
    assert [node.title for node in near.nodes] == ["Disease", "Anaemia", "disorder", "anemia"]


def test_a_drawing_takes_an_alignment_either_way_and_a_focus_by_name():
    example = load_example("clinics")
    sides = example.ontology, example.other_ontology
    found = wb.match(*sides)
    whole = draw_alignment(*sides, found.table)
    assert draw_alignment(*sides, found).svg == whole.svg
    assert len(draw_alignment(*sides[::-1], found).edges) == len(whole.edges) == len(found)
    near = draw_alignment(*sides, found, focus=("Doctor", "physician"))
    assert [node.title for node in near.nodes if node.tone == "selected"] == ["Doctor", "physician"]
    with pytest.raises(wb.WorkbenchError, match="Docter"):
        draw_alignment(*sides, found, focus=("Docter", "physician"))
