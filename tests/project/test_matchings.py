import pandas as pd
import pytest

import workbench as wb
from workbench.ontology.terms import Namespace
from workbench.project.matchings import OTHER, SEED, SETTINGS, MatchingReview, match_options

HOSPITAL, CLINIC = (Namespace(f"http://example.org/{name}#") for name in ("hospital", "clinic"))
DOCTOR = HOSPITAL.GeneralPractitioner
RIVALS = pd.DataFrame({"source": DOCTOR, "target": [CLINIC.C06, CLINIC.C05]})


@pytest.fixture
def project(tmp_path):
    return wb.Project.create(tmp_path / "p", parts=wb.load_example("clinics").parts)


def matched(project):
    return wb.match(project.ontology, project.get(OTHER), **match_options(project))


def test_an_entity_keeps_one_accepted_match_unless_several_are_allowed(project):
    review = MatchingReview(project)
    with pytest.raises(wb.WorkbenchError, match="at most one"):
        review.decide(RIVALS, "accepted")
    review.decide(RIVALS[:1], "accepted")
    assert "Taken back" in review.decide(RIVALS[1:], "accepted")[0]
    assert review.rows("accepted").target.tolist() == [CLINIC.C05]

    project.save(**{SETTINGS: {"one_to_one": False}})
    review.decide(RIVALS, "accepted")
    assert set(zip(RIVALS.source, RIVALS.target, strict=True)) <= matched(project).pairs()
    project.save(**{SETTINGS: {"one_to_one": True}})
    assert [len(rows) for rows in review.rivals()] == [2]
    with pytest.raises(wb.WorkbenchError, match=r"at most one match.*one_to_one=False"):
        matched(project)


def test_every_correspondence_can_be_rejected_even_from_a_reversed_seed(project):
    rows = [(CLINIC.C06, DOCTOR), (CLINIC.C05, DOCTOR), (CLINIC.C05, HOSPITAL.Person, "<")]
    project.save(**{SEED: wb.Alignment(rows).records})
    found, review = matched(project), MatchingReview(project)
    assert len(found.rivals) == 1
    assert set(review.keys(found.table)) <= set(review.keys(found.reviewable))
    review.decide(found.table, "rejected")
    assert set(review.keys(matched(project).table)).isdisjoint(review.keys(found.table))


def test_verdicts_go_and_return_with_the_partner(project):
    partner, review = project.get(OTHER), MatchingReview(project)
    review.decide(RIVALS[:1], "rejected")
    project.save(**{OTHER: partner.edit(remove=partner.triples(s=CLINIC.age))})
    assert match_options(project)["answers"] == {}
    project.save(**{OTHER: partner})
    assert match_options(project)["answers"] == {(DOCTOR, CLINIC.C06): False}


def test_a_pair_has_one_accepted_relation_and_narrower_rows_are_no_rivals(project):
    review = MatchingReview(project)
    review.decide(RIVALS.assign(relation="<"), "accepted")
    assert review.rivals() == []
    (remark,) = review.decide(RIVALS[:1], "accepted")
    assert "Taken back" in remark
    table = matched(project).table
    own = table[table.source == DOCTOR].set_index("target")
    assert own.relation.to_dict() == {CLINIC.C06: "=", CLINIC.C05: "<"}
    assert set(own.status) == {"accepted"}
    with pytest.raises(wb.WorkbenchError, match="only one relation"):
        review.decide(RIVALS.assign(target=CLINIC.C01, relation=["<", ">"]), "accepted")
