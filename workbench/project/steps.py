"""How far a project has come through the main job, and what to do next."""

from typing import NamedTuple

import numpy as np

from workbench.bayes.model import origin
from workbench.bayes.model.node import is_uniform
from workbench.core.errors import WorkbenchError
from workbench.core.words import counted
from workbench.ontology.entities import entities
from workbench.project.learning import learning_inputs, project_cases
from workbench.project.project import Project


class Step(NamedTuple):
    """One stage of the work, the page that does it, and where it stands."""

    page: str
    title: str
    done: bool
    state: str
    advice: str


def steps(project: Project) -> list[Step]:
    """The stages in order."""
    onto, net = project.ontology, project.network
    found = entities(onto) if onto else None
    nodes = list(net.nodes.values()) if net else []
    filled = sum(bool(np.ptp(node.cpt)) for node in nodes)
    outdated = _outdated(project)
    scenarios = len(project.get("scenarios", []))
    return [
        Step(
            "ontology",
            "Ontology",
            found is not None,
            f"{counted(len(found.classes), 'class')}, "
            f"{counted(len(found.individuals), 'individual')}"
            if found
            else "None loaded",
            "Load an ontology, or start from a table. With a network file, go straight to Design.",
        ),
        Step(
            "design",
            "Design",
            bool(net and net.arcs),
            f"{counted(len(nodes), 'node')}, {counted(len(net.arcs), 'arc')}"
            if net
            else "No network yet",
            "State the objective, pick what is uncertain and link causes to their effects.",
        ),
        Step(
            "learn",
            "Learn",
            filled > 0 and not outdated,
            outdated
            or (f"{filled} of {len(nodes)} tables filled in" if nodes else "No tables yet"),
            "Learn the tables from the ontology's individuals or from a table. Gaps are fine.",
        ),
        Step(
            "what_if",
            "What if",
            scenarios > 0,
            f"Saved scenarios: {scenarios}",
            "Enter findings and watch the answer change.",
        ),
    ]


def _outdated(project: Project) -> str:
    """Why the learned tables no longer follow from the project's cases, if they do not."""
    if not (net := project.network) or project.result("learn").value is None:
        return ""
    try:
        cases = project_cases(project)
    except WorkbenchError:
        cases = None
    if cases is None:
        return "Out of date: the cases have gone" * bool(origin.learned_nodes(net))
    kept = project.result("learn", **learning_inputs(net, cases))
    changed = [name for name in kept.changed if name != "network"]
    # An edit of the network matters only if it cost a table that had been learned.
    learned = {*origin.learned_nodes(kept.value.fit.network)} & net.nodes.keys()
    if any(is_uniform(net.nodes[name]) for name in learned - {*origin.learned_nodes(net)}):
        changed.append("network")
    return f"Out of date: the {' and the '.join(changed)} changed" if changed else ""


def next_step(stages: list[Step]) -> Step:
    """The stage after the furthest one that is done; asking questions has no end."""
    furthest = max((place for place, stage in enumerate(stages[:-1]) if stage.done), default=-1)
    return stages[furthest + 1]
