"""Verdicts on missing facts: what they take out of every list, and whose they are."""

import pandas as pd
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.completeness.verdicts import Fact, after_review, facts_of
from workbench.project.completeness import GapReview, project_overview
from workbench.project.report import curation

JAGUAR = "“Jaguar” is a “Predator”"


@pytest.fixture
def project(tmp_path):
    return wb.Project.create(tmp_path / "p", parts=wb.load_example("wildlife").parts)


def decide(project, statement, verdict):
    overview = project_overview(project)
    rows = overview.suggestions[overview.suggestions.statement == statement]

    def patch(row):
        return overview.reports[row.relation].triples(row.object, row.attribute)

    review = GapReview(project, project.ontology)
    review.decide(rows, verdict, patch)
    return review


def statements(overview):
    return overview.suggestions.statement.tolist()


def test_a_rejected_fact_leaves_the_count_the_report_and_other_relations(project):
    before, kinds = project_overview(project), wb.check_ontology(project.ontology, ["class-kind"])
    review = decide(project, JAGUAR, "rejected")
    decide(project, "“Grayling” is a “Predator”", "rejected")
    after = project_overview(project)
    assert after.likely_missing < before.likely_missing
    assert JAGUAR in statements(before)
    assert JAGUAR not in statements(after)
    assert JAGUAR in statements(kinds)
    assert JAGUAR not in statements(after_review(kinds, **review.options()))
    tables = [block for block in curation.completeness(project) if isinstance(block, pd.DataFrame)]
    assert JAGUAR not in tables[1].statement.tolist()


def test_verdicts_go_and_return_with_their_ontology(project):
    first, review = project.ontology, decide(project, JAGUAR, "accepted")
    project.save("Open another", ontology=(other := wb.load_example("cancer").ontology))
    assert (review.apply(), len(project.ontology)) == (0, len(other))
    project.save("Open the first", ontology=first)
    assert review.apply() == 1


def test_a_verdict_left_from_another_ontology_is_held_back(project, tmp_path):
    """Format 1 kept verdicts across a change of ontology."""
    decide(project, JAGUAR, "accepted")
    part = "review:completeness"
    parts = {"ontology": wb.load_example("cancer").ontology, part: project.get(part)}
    other = wb.Project.create(tmp_path / "other", parts=parts)
    review = GapReview(other, other.ontology)
    assert (review.apply(), review.patches()) == (0, [])
    assert review.progress().standing[0].endswith("has no Jaguar.")


def test_rivals_take_turns():
    colours = ["red", "green", "blue"] * 4 + [None]
    table = pd.DataFrame({"name": [f"n{n}" for n in range(13)], "colour": colours, "round": True})
    report = wb.check_completeness(table)
    offered = []
    while len((left := report.after_review([], offered)).rows):
        assert len(left.rows) == 1
        offered.append((left.rows[0], left.columns[0]))
    assert len(set(offered)) == 3
    assert report.after_review(offered[2:], []).columns.tolist() == [offered[2][1]]


def test_rejecting_a_fact_rules_out_those_that_imply_it():
    links = " ".join(
        f":d{n} a :Doctor ; :treats :p{n} . :p{n} :treatedBy :d{n} ." for n in range(6)
    )
    onto = ontology(
        ":treats a owl:ObjectProperty . :treatedBy a owl:ObjectProperty ; owl:inverseOf :treats"
        f" . :Surgeon rdfs:subClassOf :Doctor . :d0 a :Surgeon . :p0 a :Patient . {links}"
    )
    overview = wb.check_ontology(onto, top=None)

    def by_relation(found):
        tables = (r.table.assign(relation=name) for name, r in found.reports.items())
        return {fact for table in tables for fact in facts_of(table)}

    listed = by_relation(overview)
    rejected = [Fact(EX.d0, "treats", EX.p1), Fact(EX.p0, "is a", EX.Doctor)]
    implying = {Fact(EX.p1, "treatedBy", EX.d0), Fact(EX.p0, "is a", EX.Surgeon)}
    left = by_relation(after_review(overview, [], rejected))
    assert listed - left == {*rejected, *implying}


def test_a_verdict_on_a_restriction_survives_a_restart(tmp_path):
    some = "[ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Tail ]"
    body = " ".join(f":{name} rdfs:subClassOf :Pet, {some} ." for name in ("Dog", "Cat", "Rat"))
    onto = ontology(f":has a owl:ObjectProperty . :Fox rdfs:subClassOf :Pet . {body}")
    project = wb.Project.create(tmp_path / "p", parts={"ontology": onto})
    rows = project_overview(project).suggestions
    statement = rows.statement[(rows.relation == "restrictions") & (rows.object == "Fox")].iloc[0]
    decide(project, statement, "rejected")
    assert statement not in statements(project_overview(wb.Project(project.folder)))


def test_a_cap_counts_what_it_leaves_out(project):
    whole = wb.check_ontology(project.ontology, top=None)
    cut = after_review(whole, [], [], top=1)
    likely = [(each.suggestions.probability >= 0.05).sum() for each in (whole, cut)]
    assert (whole.left_out, cut.left_out) == (0, likely[0] - likely[1])
    assert cut.left_out


def test_a_restart_changes_no_figure(project):
    now, later = (project_overview(each) for each in (project, wb.Project(project.folder)))
    assert now.suggestions.equals(later.suggestions)
