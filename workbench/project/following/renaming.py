"""Findings, fixes and choices follow a node or a state that gets a new name."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from workbench.bayes.editing import Edit
from workbench.bayes.inference.causes import askable
from workbench.bayes.inference.evidence import Evidence, Finding, Not, Term
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.node import is_uniform
from workbench.project.fixes import matched_columns, still_valid
from workbench.project.following import belonging
from workbench.project.following.step import Draft


class Renaming(NamedTuple):
    """A node before and after, and the new name of each state that was renamed."""

    old: Node
    new: Node
    states: Mapping[str, str]


def follow(draft: Draft, edit: object) -> None:
    """An ``Edit`` says which states it renamed. Of a bare network, only what is evident counts."""
    if "network" not in draft.given or not (new := draft.after("network")):
        return
    if not (old := draft.before("network")):
        return
    nodes = askable(new)
    pairs = [
        (node, nodes[name])
        for name, node in askable(old).items()
        if name in nodes and node.states != nodes[name].states
    ]
    for before, after in pairs + _renamed_node(old, new):
        states: Mapping[str, str] = _evidently_renamed(before, after)
        if isinstance(edit, Edit) and len(pairs) == 1:
            states = edit.renamed_states or ({} if after.name in edit.adjusted else states)
        carry_over(draft, old, Renaming(before, after, states))


def _renamed_node(old: Network, new: Network) -> list[tuple[Node, Node]]:
    """The one node that has a new name, in the same place and with the same arcs and table."""
    before, after = askable(old), askable(new)
    if len(before) != len(after):
        return []
    names = dict(zip(before, after, strict=True))
    moved = [(before[a], after[b]) for a, b in names.items() if a != b]
    same_arcs = {(names[a], names[b]) for a, b in old.arcs} == set(new.arcs)
    return moved if len(moved) == 1 and same_arcs and _same_table(*moved[0]) else []


def _same_table(old: Node, new: Node) -> bool:
    return np.array_equal(old.cpt, new.cpt)


def _evidently_renamed(old: Node, new: Node) -> dict[str, str]:
    """Deleting a state and adding another can give the same list of names, so more must agree."""
    if len(old.states) != len(new.states):
        return {}
    if old.fuzzy:
        evident = old.memberships == new.memberships
    elif old.binding and old.binding.values:
        evident = old.binding == new.binding
    else:
        evident = _same_table(old, new) and not is_uniform(old)
    pairs = zip(old.states, new.states, strict=True)
    return {a: b for a, b in pairs if evident and a not in new.states}


def carry_over(draft: Draft, network: Network, renaming: Renaming) -> None:
    """Rewrite the parts that mention the node, which ``network`` still has as it was."""
    followers: dict[str, Callable[[Any], Any]] = {
        "scenarios": lambda saved: [_question(draft, each, renaming) for each in saved],
        "what_if": lambda stored: _question(draft, stored, renaming),
        "posteriors": lambda stored: {_name(name, renaming): stored[name] for name in stored},
    }
    for part, rewrite in followers.items():
        if part not in draft.given and (stored := draft.after(part)):
            draft.parts[part] = rewrite(stored)
    belonging.change_aside(draft, ("posteriors",), followers["posteriors"])
    if "learning" not in draft.given and renaming.old.name in network.nodes:
        _learning(draft, network, renaming)


def _name(name: str, renaming: Renaming) -> str:
    return renaming.new.name if name == renaming.old.name else name


def _question(draft: Draft, stored: dict[str, Any], renaming: Renaming) -> dict[str, Any]:
    old, new, states = renaming

    def moved(given: Evidence) -> Evidence:
        return {
            _name(name, renaming): _finding(finding, states) if name == old.name else finding
            for name, finding in given.items()
            if not _usurped(name, finding, renaming)
        }

    asked = Scenario.from_json(stored)
    given = [*asked.evidence.items(), *asked.interventions.items()]
    if any(_usurped(name, finding, renaming) for name, finding in given):
        where = f"the scenario {asked.name!r}" if asked.name else "the What-if board"
        remark = f"The finding on the {new.name!r} that was removed has left {where}."
        if new.name == old.name:
            remark = f"The finding on a removed state of {new.title!r} has left {where}."
        draft.remarks += [remark] * (remark not in draft.remarks)
    if {old.name, new.name} & {name for name, _ in given}:
        asked = replace(
            asked, evidence=moved(asked.evidence), interventions=moved(asked.interventions)
        )
        stored = stored | asked.to_json()
    if stored.get("target") == old.name:
        state = stored.get("state")
        stored = stored | {"target": new.name, "state": state and states.get(state, state)}
    return stored


def _usurped(name: str, finding: Finding, renaming: Renaming) -> bool:
    """Whether a finding is about a removed node or state, whose name now goes to another."""
    old, new, states = renaming
    if name != old.name:
        return name == new.name
    taken = {state: "" for state in states.values() if state not in states}
    return _finding(finding, taken) != _finding(finding, {})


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


def _learning(draft: Draft, network: Network, renaming: Renaming) -> None:
    """The node keeps its column, and each state its cases."""
    old, new, _ = renaming
    settings = draft.after("learning") or {}
    stored = dict(settings.get("fixes", {}))
    # A table's cells spell the old names. An ontology's do so only for a node without values.
    spelt = bool(
        old.binding and not old.fuzzy and old.binding.kind == "data" and not old.binding.values
    )

    def of_table(fixes: Mapping[str, Any], column: str | None = old.name) -> dict[str, Any]:
        return _fixes(fixes, network, renaming, column, spelt=True)

    def of_ontology(fixes: Mapping[str, Any]) -> dict[str, Any]:
        return _fixes(fixes, network, renaming, None, spelt=spelt)

    for source in ("table", "table_to_score"):
        belonging.change_aside(draft, ("learning", "fixes", source), of_table)
        if (table := draft.after(source)) is not None:
            fixes = stored.get(source, {})
            column = matched_columns(network, table, still_valid(fixes, network)).get(old.name)
            if column is not None or fixes:
                stored[source] = of_table(fixes, column)
    if spelt or "ontology" in stored:
        stored["ontology"] = of_ontology(stored.get("ontology", {}))
    changed: dict[str, Any] = {"fixes": stored} if stored else {}
    if changed := changed | ({"target": new.name} if settings.get("target") == old.name else {}):
        draft.parts["learning"] = settings | changed
    belonging.change_aside(draft, ("learning", "fixes", "ontology"), of_ontology)


def _fixes(
    fixes: Mapping[str, Any],
    network: Network,
    renaming: Renaming,
    column: str | None,
    *,
    spelt: bool,
) -> dict[str, Any]:
    old, new, states = renaming
    columns, values, missing = (dict(fixes.get(k, {})) for k in ("columns", "values", "missing"))
    if new.name != old.name:  # Fixes under the new name were those of a node that has gone.
        chosen = old.name in columns.values()
        columns = {at: n and _name(n, renaming) for at, n in columns.items() if n != new.name}
        if column is not None and not chosen:
            columns.setdefault(column, new.name)
        missing[new.name] = missing.pop(old.name, [])
    gone = set(old.states) - states.keys() - set(new.states)
    added = set(new.states) - set(old.states) - set(states.values())
    meanings = (dict(states) if spelt and not old.fuzzy else {}) | {
        value: states.get(meaning, meaning)
        for value, meaning in still_valid(fixes, network)["values"].get(old.name, {}).items()
        if meaning not in gone and value not in added
    }
    values.pop(old.name, None)
    values[new.name] = {value: meaning for value, meaning in meanings.items() if value != meaning}
    kept = {"values": values, "missing": missing}
    return {**fixes, "columns": columns} | {
        kind: {name: fix for name, fix in by_node.items() if fix} for kind, by_node in kept.items()
    }
