"""A diagram's decisions on the board, where ``page/plans.js`` takes them by the flat program."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from workbench.bayes.board.program import compile_program
from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.decisions.information import Stage, remembered
from workbench.bayes.decisions.plan import Plan, decide, require_decision
from workbench.bayes.decisions.solving import Solver
from workbench.bayes.inference.causes import acted_on
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.model.network import Network


def planning_program(network: Network) -> dict[str, Any]:
    """The program of the chance nodes, the decisions and the utilities together, and its plan.

    Each policy reads all that its decision knows, since the findings decide which part matters.
    """
    require_decision(network)
    known = remembered(network)
    solver = Solver(network, [Stage(name, reads, ()) for name, reads in known.items()])
    program = compile_program(solver.model, network.name, len(known) * len(network.utilities))
    numbers = solver.model.numbers

    def about(name: str) -> dict[str, Any]:
        node = network.diagram[name]
        return {"name": name, "title": node.title, "states": node.states}

    def stage(name: str) -> dict[str, Any]:
        first, end = program["tableStarts"][numbers[name] :][:2]
        return about(name) | {"first": first, "end": end, "reads": [*map(about, known[name])]}

    utilities = [
        {"weights": program["weightStarts"][numbers[name]], "scale": scale}
        for name, scale in solver.scales.items()
    ]
    plan = {"stages": [*map(stage, known)], "utilities": utilities, "terms": _terms(network)}
    return {"program": program, "plan": plan}


def as_planned(
    network: Network, evidence: Evidence | None = None, method: str = "virtual"
) -> Network:
    """The network to ask for beliefs. Decisions that act on it take their best options."""
    return decide(network, evidence, method=method).followed if acted_on(network) else network


def advice(network: Network, decision: str, worth: Iterable[float]) -> dict[str, Any]:
    """As the page words it: what each option of a decision is ``worth``, the best first."""
    node = network.decisions[decision]
    pairs = sorted(zip(node.states, worth, strict=True), key=lambda pair: -pair[1])
    ranked = [{"name": option, "worth": float(value)} for option, value in pairs]
    return _terms(network) | {"title": node.title, "options": ranked, "depends": []}


def plan_advice(network: Network, plan: Plan) -> dict[str, Any]:
    if plan.decision is None:
        return _terms(network) | {"options": [], "depends": []}
    reads = plan.policies[plan.decision].index.names if plan.action is None else []
    depends = [network.diagram[str(name)].title for name in reads]
    return advice(network, plan.decision, plan.options.values()) | {"depends": depends}


def _terms(network: Network) -> dict[str, Any]:
    units = {node.unit for node in network.utilities.values()}
    return {"unit": units.pop() if len(units) == 1 else "", "costs": bool(actions_of(network))}
