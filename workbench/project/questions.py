"""The what-if question in hand and the saved scenarios, as a project keeps them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from workbench.bayes.board.description import usual_target
from workbench.bayes.inference.causes import askable
from workbench.bayes.inference.evidence import Evidence, Finding, describe, weights
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project

_NOTHING = Scenario("")


@dataclass(frozen=True)
class WhatIf:
    """What is asked of a network. Without a ``state``, the answer is about the most probable one.

    ``unfit`` holds what was entered but the network does not take, such as a value out of range. It
    is no part of the ``scenario``, and is kept until it is retracted or comes to fit.
    """

    network: Network
    scenario: Scenario
    target: str
    state: str | None = None
    approximate: bool = False
    unfit: Scenario = _NOTHING

    @classmethod
    def of(cls, project: Project, network: Network) -> WhatIf:
        stored = project.get("what_if", {"name": ""})
        scenario = Scenario.from_json(stored)
        given = {**scenario.evidence, **scenario.interventions}
        fit = {name for name, finding in given.items() if _fits(network, name, finding)}
        target = stored.get("target")
        if target not in network.nodes or target in network.decisions:
            target = usual_target(network)
        state = stored["state"] if stored.get("state") in network.nodes[target].states else None
        return cls(
            network,
            _without(scenario, *given.keys() - fit),
            target,
            state,
            stored.get("approximate", False),
            _without(scenario, *fit),
        )

    def to_json(self) -> dict[str, Any]:
        asked = {"target": self.target, "state": self.state, "approximate": self.approximate}
        return self.entered.to_json() | asked

    @property
    def entered(self) -> Scenario:
        """The scenario with what does not fit."""
        fit, unfit = self.scenario, self.unfit
        forced = {**fit.interventions, **unfit.interventions}
        return replace(fit, evidence={**fit.evidence, **unfit.evidence}, interventions=forced)

    def require_fit(self) -> None:
        for name, finding in (*self.unfit.evidence.items(), *self.unfit.interventions.items()):
            _require_fit(self.network, name, finding)

    def save(self, project: Project, note: str = "") -> None:
        """As one step, which by default is named after what differs from the stored question."""
        project.save(note or self._news(WhatIf.of(project, self.network)), what_if=self.to_json())

    def _news(self, before: WhatIf) -> str:
        nodes, now, then = askable(self.network), self.entered, before.entered
        if now.name and now.name != then.name:
            return f"Choose the scenario {now.name!r}"
        new, old = (
            {name: (finding, False) for name, finding in scenario.evidence.items()}
            | {name: (finding, True) for name, finding in scenario.interventions.items()}
            for scenario in (now, then)
        )
        match [name for name in old | new if new.get(name) != old.get(name)]:
            case [name] if name in new and not _fits(self.network, name, new[name][0]):
                return f"Enter a finding on {nodes[name].title}"
            case [name] if name in new:
                finding, forced = new[name]
                seen = "Decide" if name in self.network.decisions else "Observe"
                verb = "Intervene so" if forced else seen
                return f"{verb} that {describe(nodes[name], finding)}"
            case [name]:
                return f"Retract {nodes[name].title if name in nodes else name}"
            case []:
                same = (now.method, self.approximate) == (then.method, before.approximate)
                return f"Ask about {nodes[self.target].title}" if same else "Change the method"
        return "Replace the findings" if new else "Clear the findings"

    @property
    def evidence(self) -> Evidence:
        return self.scenario.evidence

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments of ``query`` and of every analysis."""
        return {
            "method": self.scenario.method,
            "interventions": self.scenario.interventions,
            "approximate": self.approximate,
        }

    def showing(self, scenario: Scenario) -> WhatIf:
        """With this in place of all that was entered."""
        return replace(self, scenario=scenario, unfit=_NOTHING)

    def observe(self, node: str, finding: Finding, *, forced: bool = False) -> WhatIf:
        """With this finding in place of whatever was said of the node; ``None`` retracts.

        A ``forced`` one sets the node by intervention.
        """
        fit, unfit = _without(self.scenario, node), _without(self.unfit, node)
        if finding is not None and _fits(self.network, node, finding):
            fit = _with(fit, node, finding, forced)
        elif finding is not None:
            unfit = _with(unfit, node, finding, forced)
        return replace(self, scenario=fit, unfit=unfit)


def _require_fit(network: Network, name: str, finding: Finding) -> None:
    if (node := askable(network).get(name)) is None:
        raise WorkbenchError(f"The network no longer has the node {name!r}. Retract its finding.")
    weights(node, finding)


def _fits(network: Network, name: str, finding: Finding) -> bool:
    try:
        _require_fit(network, name, finding)
    except WorkbenchError:
        return False
    return True


def _with(scenario: Scenario, node: str, finding: Finding, forced: bool) -> Scenario:
    if forced:
        return replace(scenario, interventions={**scenario.interventions, node: finding})
    return replace(scenario, evidence={**scenario.evidence, node: finding})


def _without(scenario: Scenario, *nodes: str) -> Scenario:
    evidence, interventions = (
        {name: finding for name, finding in given.items() if name not in nodes}
        for given in (scenario.evidence, scenario.interventions)
    )
    return replace(scenario, evidence=evidence, interventions=interventions)


def saved_scenarios(project: Project) -> dict[str, Scenario]:
    return {data["name"]: Scenario.from_json(data) for data in project.get("scenarios", [])}


def save_scenario(
    project: Project, scenario: Scenario, *, overwrite: bool = False, question: WhatIf | None = None
) -> None:
    """One step, in which the ``question`` on the board also becomes this scenario."""
    saved = saved_scenarios(project)
    if not scenario.name.strip():
        raise WorkbenchError("A scenario needs a name.")
    if scenario.name in saved and not overwrite:
        raise WorkbenchError(
            f"There is already a scenario called {scenario.name!r}. Choose another name."
        )
    board = {"what_if": replace(question, scenario=scenario).to_json()} if question else {}
    scenarios = [each.to_json() for each in (saved | {scenario.name: scenario}).values()]
    project.save(f"Save the scenario {scenario.name!r}", scenarios=scenarios, **board)


def delete_scenario(project: Project, name: str) -> None:
    others = [data for data in project.get("scenarios", []) if data["name"] != name]
    project.save(f"Delete the scenario {name!r}", scenarios=others)
