import pandas as pd

import workbench as wb
from tests.turtle import EX, ontology
from workbench.ontology.terms import OWL, RDFS, blank
from workbench.project.reviews import Review
from workbench.project.storage.fingerprints import fingerprint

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
