"""The report's sections on missing facts, matches and axioms, as the verdicts leave them."""

from collections.abc import Iterator

import pandas as pd

from workbench.completeness.contexts.relations import TITLES
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.words import counted
from workbench.matching.matcher import match
from workbench.project.axioms.definitions import DefinitionReview
from workbench.project.axioms.rules import AxiomReview
from workbench.project.completeness import (
    GapReview,
    checked_subject,
    project_overview,
    subject_title,
)
from workbench.project.exploration import Answers
from workbench.project.matchings import OTHER, match_options
from workbench.project.project import Project
from workbench.project.reviews import Review

_ROWS = 15


def completeness(project: Project) -> Iterator[object]:
    subject, overview = checked_subject(project), project_overview(project)
    if subject is None or overview is None:
        return
    yield f"This checks {subject_title(subject)}. {overview.summary}"
    if not overview.reports:
        return
    figures = overview.table[["relation", "facts", "likely_missing", "indicator"]]
    yield from _first(figures.replace({"relation": TITLES}), "relations")
    review = GapReview(project, subject)
    waiting = review.waiting(overview.suggestions)
    if len(gaps := waiting[waiting["probability"] >= TUNING.faint]):
        yield "The most probable gaps that nobody has reviewed:"
        columns = ["statement", "probability", "reason"]
        yield from _first(gaps[columns], "gaps", len(gaps) + overview.left_out)
    yield from _verdicts(review, "statement")


def exploration(project: Project) -> Iterator[object]:
    if (subject := checked_subject(project)) is None:
        return
    if len(answers := Answers(project, subject).progress()):
        yield f"{counted(len(answers), 'question was', 'questions were')} put to the expert."
        yield from _first(
            answers.filter(["question", "answer", "statement", "standing"]), "answers"
        )


def matching(project: Project) -> Iterator[object]:
    source, target = project.ontology, project.get(OTHER)
    if source is None or target is None:
        return
    found = match(source, target, **match_options(project))
    yield f"{source.name} and {target.name}, without a language model or WordNet: {found.summary}"
    columns = {"source_label": "source", "target_label": "target"}
    if len(found):
        table = found.table[["source_label", "relation", "target_label", "probability", "status"]]
        yield from _first(table.rename(columns=columns), "correspondences")


def axioms(project: Project) -> Iterator[object]:
    yield from _verdicts(AxiomReview(project), "axiom")
    yield from _verdicts(DefinitionReview(project), "axiom")


def _verdicts(review: Review, title: str) -> Iterator[object]:
    accepted, rejected = review.progress(), review.rows("rejected")
    if len(accepted) or len(rejected):
        yield (
            f"In review, {counted(len(accepted), 'proposal was', 'proposals were')} accepted and "
            f"{len(rejected):,} rejected. The rejected are left out here."
        )
    if len(accepted):
        table = accepted.filter([title, "standing"]).rename(columns={title: "accepted"})
        yield from _first(table, "accepted proposals")


def _first(table: pd.DataFrame, what: str, total: int = 0) -> Iterator[object]:
    yield table[:_ROWS]
    if (total := total or len(table)) > (shown := min(len(table), _ROWS)):
        yield f"These are the first {shown} of {total:,} {what}."
