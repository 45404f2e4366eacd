import re

import pytest

import workbench as wb
from workbench.drawing.shapes import percent
from workbench.ontology.terms import OWL, RDF
from workbench.project.axioms.rules import AxiomReview, how_well_it_holds, observed_probability
from workbench.project.storage.fingerprints import lasting_fingerprint


@pytest.fixture(scope="module")
def wards():
    onto = wb.load_example("wards").ontology
    return onto, wb.learn_axioms(onto)


def test_the_share_in_words_is_the_probability_on_offer(wards):
    table = wards[1].table
    assert (table.apply(observed_probability, axis=1) < table.sc).any()
    for _, row in table[table.support > 0].iterrows():
        said = re.match(r"It holds in (\S+)", how_well_it_holds(row))[1]
        assert said == percent(observed_probability(row))


def test_probable_statements_come_and_go_without_a_trace(wards, tmp_path):
    onto, proposals = wards
    review = AxiomReview(wb.Project.create(tmp_path / "p", parts={"ontology": onto}))
    rows = proposals.table[proposals.table.sc.between(0.1, 0.99)][:2]
    review.accept_as_probable(rows)
    assert review.apply() == 2
    assert len(review.project.ontology.subjects(RDF.type, OWL.Ontology)) == 1
    review.decide(rows[:1], None)
    stated = wb.sparql(review.project.ontology, "SELECT ?axiom { [] prob:axiom ?axiom }")
    assert stated.axiom.tolist() == [rows.axiom.iloc[1]]
    review.decide(rows[1:], None)
    assert lasting_fingerprint(review.project.ontology) == lasting_fingerprint(onto)


def test_rejected_axioms_leave_the_list_and_make_way_for_others(wards, tmp_path):
    onto, proposals = wards
    review = AxiomReview(wb.Project.create(tmp_path / "p", parts={"ontology": onto}))
    ranges = proposals.table[proposals.table.pattern == "P6"]
    review.decide(ranges, "rejected")
    assert len(review.standing_proposals(proposals)) == len(proposals) - len(ranges)
    again = wb.learn_axioms(onto, ["P6"], rejected=zip(ranges.pattern, ranges.terms, strict=True))
    assert len(again)
    assert set(again.table.axiom).isdisjoint(ranges.axiom)


def test_each_shortfall_has_a_setting_that_mends_it(wards):
    onto = wards[0]
    for options in ({"patterns": ["P7"], "budget": 10}, {"patterns": ["P6"], "min_support": 10**6}):
        cut = wb.learn_axioms(onto, **options)
        cause, (remedy, *_) = cut.shortfalls[-1]
        assert "_" not in cause
        mended = wb.learn_axioms(onto, **options | {remedy.keyword: remedy.value})
        assert (len(mended) > len(cut), mended.shortfalls) == (True, ())
