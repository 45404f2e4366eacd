import shutil
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.ontology.terms import OWL, RDF, RDFS, blank
from workbench.project.completeness import GapReview
from workbench.project.matchings import match_options
from workbench.project.reviews import Review
from workbench.project.storage.fingerprints import fingerprint, lasting_fingerprint

PROPOSALS = pd.DataFrame({"kind": ["Dog", "Cat"], "score": [0.9, 0.8]})


def restriction(row):
    node = blank()
    return [
        (EX[row["kind"]], RDFS.subClassOf, node),
        (node, OWL.onProperty, EX.has),
        (node, OWL.someValuesFrom, EX.Tail),
    ]


def test_verdicts_are_remembered_applied_once_and_undone(tmp_path):
    onto = ontology(":Dog rdfs:subClassOf [ owl:onProperty :has ; owl:someValuesFrom :Nose ] .")
    project = wb.Project.create(tmp_path / "p", parts={"ontology": onto})
    review = Review(project, "axioms", ["kind"])
    review.decide(PROPOSALS[:1], "accepted", restriction)
    assert review.apply() == 1

    review = Review(wb.Project(project.folder), "axioms", ["kind"])
    assert review.waiting(PROPOSALS)["kind"].tolist() == ["Cat"]
    assert review.rows("accepted").to_dict("records") == [{"kind": "Dog", "score": 0.9}]
    assert (review.apply(), len(review.project.ontology)) == (0, 6)
    review.project.undo("ontology")
    assert len(review.patches(missing_from=review.project.ontology)) == 1
    review.decide(PROPOSALS[:1], None)
    assert len(review.waiting(PROPOSALS)) == 2


def test_a_fingerprint_sees_one_changed_cell():
    table = pd.DataFrame({"a": range(200_000), "b": [{"x": 1}, "y"] * 100_000})
    changed = table.assign(a=table["a"].mask(table.index == 123_456, 0))
    assert fingerprint(table) == fingerprint(table.copy()) != fingerprint(changed)
    assert fingerprint(table) != fingerprint(table.rename(columns={"a": "c"}))


def reopened(review):
    return Review(wb.Project(review.project.folder), review.topic, review.identity)


def declared_restriction(row):
    return [(EX.Tail, RDF.type, OWL.Class), (EX.Dog, RDF.type, OWL.Class), *restriction(row)]


@pytest.mark.parametrize("apply_each", [False, True])
@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_taking_back_removes_just_what_applying_brought(tmp_path, order, apply_each):
    onto = ontology(
        ":Dog a owl:Class . :Fox rdfs:subClassOf [owl:onProperty :has; owl:someValuesFrom :Tail]."
    )
    review = Review(wb.Project.create(tmp_path / "p", parts={"ontology": onto}), "axioms", ["kind"])
    for rows in [PROPOSALS[:1], PROPOSALS[1:]] if apply_each else [PROPOSALS]:
        review.decide(rows, "accepted", declared_restriction)
        review.apply()
    first, second = (PROPOSALS.iloc[[place]] for place in order)

    review = reopened(review)
    assert review.decide(first, None) == ["Took 1 change out of the ontology."]
    assert review.standing().applied == second["kind"].tolist()
    assert len(review.project.ontology) == len(onto) + 4
    review = reopened(review)
    review.decide(second, "rejected")
    assert lasting_fingerprint(review.project.ontology) == lasting_fingerprint(onto)
    review.project.undo()
    assert review.standing().applied == second["kind"].tolist()


def test_taking_back_leaves_a_fact_that_came_from_elsewhere(tmp_path):
    onto = ontology("").edit(add=restriction({"kind": "Dog"}))
    review = Review(wb.Project.create(tmp_path / "p", parts={"ontology": onto}), "axioms", ["kind"])
    review.decide(PROPOSALS[:1], "accepted", restriction)
    assert review.apply() == 0
    review.decide(PROPOSALS[:1], None)
    assert len(review.project.ontology) == len(onto)


def test_verdicts_of_format_1_open_and_can_be_taken_back(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "formats" / "1-worked", tmp_path / "p")
    project = wb.Project(folder)
    assert sorted(match_options(project)["answers"].values()) == [False, True]
    review = GapReview(project, project.ontology)
    review.apply()
    triples = [triple for patch in review.patches() for triple in patch]
    assert {triple in project.ontology for triple in triples} == {True}
    review.decide(review.rows("accepted"), None)
    assert not any(triple in project.ontology for triple in triples)
