"""The what-if question in hand and the saved scenarios, as a project keeps them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from workbench.bayes.inference.evidence import Evidence, Finding, describe, weights
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project


@dataclass(frozen=True)
class WhatIf:
    """What is asked of a network. Without a ``state``, the answer is about the most probable one.

    ``unfit`` names stored findings that the network no longer takes.
    """

    network: Network
    scenario: Scenario
    target: str
    state: str | None = None
    approximate: bool = False
    unfit: tuple[str, ...] = ()

    @classmethod
    def of(cls, project: Project, network: Network) -> WhatIf:
        stored = project.get("what_if", {"name": ""})
        scenario = Scenario.from_json(stored)
        given = {**scenario.evidence, **scenario.interventions}
        unfit = tuple(name for name, finding in given.items() if not _fits(network, name, finding))
        target = stored.get("target")
        if target not in network.nodes:
            target = network.target or max(network.nodes, key=lambda n: len(network.children(n)))
        state = stored["state"] if stored.get("state") in network.nodes[target].states else None
        return cls(
            network,
            _without(scenario, *unfit),
            target,
            state,
            stored.get("approximate", False),
            unfit,
        )

    def to_json(self) -> dict[str, Any]:
        asked = {"target": self.target, "state": self.state, "approximate": self.approximate}
        return self.scenario.to_json() | asked

    def save(self, project: Project, note: str = "") -> None:
        """As one step, which by default is named after what differs from the stored question."""
        project.save(note or self._news(WhatIf.of(project, self.network)), what_if=self.to_json())

    def _news(self, before: WhatIf) -> str:
        nodes, now, then = self.network.nodes, self.scenario, before.scenario
        if now.name and now.name != then.name:
            return f"Choose the scenario {now.name!r}"
        new, old = (
            {name: (finding, False) for name, finding in scenario.evidence.items()}
            | {name: (finding, True) for name, finding in scenario.interventions.items()}
            for scenario in (now, then)
        )
        match [name for name in old | new if new.get(name) != old.get(name)]:
            case [name] if name in new:
                finding, forced = new[name]
                verb = "Intervene so" if forced else "Observe"
                return f"{verb} that {describe(nodes[name], finding)}"
            case [name]:
                return f"Retract {nodes[name].title}"
            case []:
                same = (self.target, self.state) == (before.target, before.state)
                return "Change the method" if same else f"Ask about {nodes[self.target].title}"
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

    def observe(self, node: str, finding: Finding) -> WhatIf:
        """With this finding in place of whatever was said of the node; ``None`` retracts."""
        rest = _without(self.scenario, node)
        if finding is not None:
            weights(self.network.nodes[node], finding)
            rest = replace(rest, evidence={**self.evidence, node: finding})
        return replace(self, scenario=rest)

    def force(self, node: str, state: str | None) -> WhatIf:
        """With the node set to a state by intervention; ``None`` retracts."""
        rest = _without(self.scenario, node)
        forced = {**rest.interventions, node: state} if state else rest.interventions
        return replace(self, scenario=replace(rest, interventions=forced))


def _fits(network: Network, name: str, finding: Finding) -> bool:
    try:
        return name in network.nodes and weights(network.nodes[name], finding).size > 0
    except WorkbenchError:
        return False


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
