"""The parts of a project that must follow when a node or its states get new names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.inference.evidence import Evidence, Finding, Not, Term
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.project.learning import TABLE, still_valid, with_fix
from workbench.project.project import Project


def after_renaming(project: Project, name: str, renamed: Network) -> dict[str, Any]:
    """The parts to save with ``renamed``, so that the node keeps its column and its findings."""
    old = project.get("network")
    node, new = old.nodes[name], list(renamed.nodes.values())[list(old.nodes).index(name)]
    gone = [state for state in node.states if state not in new.states]
    come = [state for state in new.states if state not in node.states]
    states = dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {}

    def follow(given: Evidence) -> Evidence:
        return dict(
            (new.name, _finding(f, states)) if n == name else (n, f) for n, f in given.items()
        )

    def question(stored: dict[str, Any]) -> dict[str, Any]:
        asked = Scenario.from_json(stored)
        moved = replace(
            asked, evidence=follow(asked.evidence), interventions=follow(asked.interventions)
        )
        target = {"target": new.name} if stored.get("target") == name else {}
        return stored | moved.to_json() | target

    return {
        "learning": _learning(project, name, new.name, {} if new.fuzzy else states, come),
        "scenarios": [question(stored) for stored in project.get("scenarios", [])],
        "what_if": question(project.get("what_if", {"name": ""})),
    }


def _finding(finding: Finding, states: Mapping[str, str]) -> Finding:
    match finding:
        case str():
            return states.get(finding, finding)
        case Not():
            return Not(*(states.get(state, state) for state in finding.states))
        case Term(state=str(state)):
            return replace(finding, state=states.get(state, state))
        case Mapping():
            return {states.get(state, state): weight for state, weight in finding.items()}
    return finding


def _learning(
    project: Project, name: str, new: str, states: dict[str, str], come: list[str]
) -> dict[str, Any]:
    """Fixes under the old names stay, so that the renaming can be undone."""
    settings, old = project.get("learning", {}), project.get("network")
    for source, stored in {TABLE: {}, **settings.get("fixes", {})}.items():
        fixes, earlier = still_valid(stored, old), stored.get("values", {}).get(name, {})
        values = {value: state for value, state in earlier.items() if value not in come}
        settings = with_fix(settings, source, "values", {new: values | states})
        settings = with_fix(settings, source, "missing", {new: fixes["missing"].get(name, [])})
        if source == TABLE and project.table is not None:
            column = Encoder(old, list(project.table.columns), fixes).columns.get(name)
            if column is not None:
                settings = with_fix(settings, source, "columns", {str(column): new})
    return settings
