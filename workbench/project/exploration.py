"""What a project keeps of an exploration: the choice of attributes, and the answers."""

import json
from collections.abc import Iterable
from typing import Any

import pandas as pd

from workbench.completeness.exploring.answers import answer_from
from workbench.completeness.exploring.classes import OntologySubject
from workbench.completeness.exploring.exploration import Exploration
from workbench.fca.context import Context
from workbench.fca.scaling import measured_columns
from workbench.ontology.store import Ontology
from workbench.project.completeness import Subject, checked_subject, completeness_settings
from workbench.project.project import Project
from workbench.project.reviews import Review, Row, Verdict

_CHOICES = {"attributes": None, "about": None, "closed": None}


class Answers(Review):
    """An answer is a proposal that its giver has accepted, so it is applied as any other."""

    def __init__(self, project: Project, subject: Subject) -> None:
        topic = "exploration" if isinstance(subject, Ontology) else "exploration of the table"
        super().__init__(project, topic, ["stored"])

    def title(self, row: Row) -> str:
        return row["question"]

    def note(self, verdict: Verdict | None, what: str) -> str:
        return f"Answer “{what}”" if verdict else "Take back an answer"

    def terms(self, row: Row) -> Iterable[str]:
        return json.loads(row["classes"])

    @property
    def given(self) -> list[dict[str, Any]]:
        return list(map(json.loads, self.rows("accepted")["stored"]))

    @property
    def choices(self) -> dict[str, Any]:
        """The keywords of the exploration. The part that holds them is named as the topic is."""
        return _CHOICES | self.project.get(self.topic, {})

    def record(self, exploration: Exploration) -> list[str]:
        """Store the last answer of an exploration, as one step. Gives remarks on what followed."""
        subject, stored = exploration.subject, exploration.answers[-1]
        answer, triples, classes = answer_from(stored), [], []
        if isinstance(subject, OntologySubject):
            triples = subject.triples(answer)
            classes = [key for key in answer.attributes if subject.onto.id(key) >= 0]
            if self.choices["attributes"] is None:  # Applying answers would change the default.
                shown = {"about": subject.about, "attributes": subject.chosen[1:]}
                self.project.remember(**{self.topic: self.choices | shown})
        row = subject.in_words(answer) | {
            "stored": json.dumps(stored),
            "classes": json.dumps(classes),
        }
        return self.decide(pd.DataFrame([row]), "accepted", lambda _: triples)


def explored(project: Project, subject: Subject) -> Ontology | Context:
    if isinstance(subject, Ontology):
        return subject
    scale = completeness_settings(project)["scale"]
    return Context(subject, dict.fromkeys(measured_columns(subject), scale))


def project_exploration(project: Project) -> Exploration | None:
    """Where the Completeness page's questions stand, or None with nothing to explore."""
    if (subject := checked_subject(project)) is None:
        return None
    answers = Answers(project, subject)
    return Exploration(explored(project, subject), **answers.choices, answers=answers.given)
