"""What a project keeps for matching its ontology with a second one."""

from typing import Any

from workbench.matching.alignment import Alignment, Answers, pairs_of
from workbench.matching.inventory import KINDS, comparable, inventory
from workbench.matching.solvers.solution import Settings
from workbench.project.project import Project
from workbench.project.reviews import Review

OTHER, SETTINGS, REFERENCE = "other_ontology", "matching", "reference"
SEED, BACKGROUND = "seed_alignment", "background_ontology"


def matching_review(project: Project) -> Review:
    return Review(project, "matching", ["source", "target"])


def matching_settings(project: Project) -> dict[str, Any]:
    defaults = {**vars(Settings()), "kinds": list(KINDS)}
    stored = project.get(SETTINGS, {})
    return {name: stored.get(name, default) for name, default in defaults.items()}


def match_options(project: Project) -> dict[str, Any]:
    """The keyword arguments of ``match`` that repeat the Matching page's result."""
    seed = project.get(SEED)
    return matching_settings(project) | {
        "answers": _answers(project),
        "seed": None if seed is None else Alignment(seed),
        "background": project.get(BACKGROUND),
    }


def _answers(project: Project) -> Answers:
    """The verdicts on entities that the two ontologies still have."""
    sides = inventory(project.get("ontology")), inventory(project.get(OTHER))
    review = matching_review(project)
    return {
        pair: same
        for same, rows in ((True, review.rows("accepted")), (False, review.rows("rejected")))
        for pair in pairs_of(rows)
        if comparable(sides, *pair)
    }
