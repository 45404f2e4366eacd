"""The best option at each decision of a diagram, and what following them is worth."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.bayes.analysis.outcome import possible_mixture
from workbench.bayes.decisions.information import stages
from workbench.bayes.decisions.solving import Solved, Solver, best_options
from workbench.bayes.inference.causes import require_choices
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import Cases
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.inference.evidence import METHODS, Evidence
from workbench.bayes.inference.question import Question, choices_apart, findings_of
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.node import CHANCE, altered
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.results import Result

Outcomes = list[tuple[float, float, str | None]]

_SOLVERS_KEPT = 8
_NOTHING, _WHOLE = Cases(np.empty((0, 1), np.int32), np.empty(0)), np.ones(1)


class Plan(Result):
    """``expected_utility`` is that of taking the best option at every open decision.

    ``decision`` names the next one, or is None if all are taken. ``chosen`` holds those taken.
    """

    def __init__(self, network: Network, evidence: Evidence | None, method: str) -> None:
        require_decision(network)
        self._diagram = network
        self.chosen, findings = choices_apart(network, evidence)
        acting = {name: option for name, option in self.chosen.items() if name in network.nodes}
        self.evidence = found = findings_of(network, findings)
        cases, self._weights = _NOTHING, _WHOLE
        if found or method not in METHODS:
            question = Question(network, found | acting, method)
            self.evidence = found = {n: f for n, f in question.evidence.items() if n not in acting}
            require_choices(network, acting, found)
            cases, self._weights, _ = possible_mixture(question)
        self._solver = _solver(network, {**found, **self.chosen})
        options = {name: network.decisions[name].index(o) for name, o in self.chosen.items()}
        self._cases = self._solver.widened(cases, options)
        self.expected_utility, solved = self._solver.solve(self._cases, self._weights)
        self._solved = {each.stage.decision: each for each in solved}
        self.decision = next(iter(self._solved), None)

    @cached_property
    def options(self) -> dict[str, float]:
        """By option of the next decision, the expected utility of taking it whatever is seen."""
        if self.decision is None:
            return {}
        worth = self._solved[self.decision].worth.sum(axis=0)
        return dict(zip(self._diagram.decisions[self.decision].states, worth.tolist(), strict=True))

    @cached_property
    def action(self) -> str | None:
        """The best option of the next decision; None if it depends on something not yet known."""
        return self._only_best(
            self._solver, list(self._solved.values()), self._cases, self._weights
        )

    def _only_best(
        self, solver: Solver, solved: list[Solved], cases: Cases, weights: Floats
    ) -> str | None:
        if not solved:
            return None
        stage, _, best = solved[0]
        if stage.reads:
            best = best[solver.chances(stage, solver.model, cases, weights) > 0]
        places = set(best.tolist())
        options = self._diagram.decisions[stage.decision].states
        return options[places.pop()] if len(places) == 1 else None

    def supposing(self, nodes: list[Node]) -> list[Outcomes]:
        """For each possible state of each node: its chance, and the utility and action once seen.

        If there is one decision, which reads nothing, a few passes serve all the nodes.
        """
        first, *others = self._diagram.decisions.values()
        if others or first.parents or self.decision is None:
            return [self._supposing(node) for node in nodes]
        model = self._solver.model
        wanted = model.flags(node.name for node in nodes)
        chances = exact.posteriors(model, self._cases, wanted).beliefs @ self._weights
        worth = self._solver.worth_by_state(self._cases, self._weights, wanted)
        rows = list(zip(chances.tolist(), worth.max(axis=1), best_options(worth), strict=True))
        places = exact.places_of(model, wanted)
        spans = (rows[places[n] : places[n + 1]] for n in (model.numbers[x.name] for x in nodes))
        return [[(p, top / p, first.states[best]) for p, top, best in span if p] for span in spans]

    def _supposing(self, node: Node) -> Outcomes:
        solver = _solver(self._diagram, {**self.evidence, **self.chosen, node.name: "seen"})
        model, outcomes = solver.model, []
        beliefs = exact.posteriors(model, self._cases, model.flags([node.name])).beliefs
        for state, shares in enumerate(beliefs * self._weights):
            if chance := float(shares.sum()):
                cases = self._cases.take(np.flatnonzero(shares))
                cases.codes[model.numbers[node.name]] = state
                weights = shares[shares > 0] / chance
                worth, solved = solver.solve(cases, weights)
                outcomes.append((chance, worth, self._only_best(solver, solved, cases, weights)))
        return outcomes

    @property
    def margin(self) -> float:
        """How much more the best option is worth than the next; 0 if there is no one best."""
        others = [worth for option, worth in self.options.items() if option != self.action]
        if self.action is None or not others:
            return 0.0
        return max(self.options[self.action] - max(others), 0.0)

    @property
    def table(self) -> pd.DataFrame:
        action = self.action
        rows = [(self.decision, o, worth, o == action) for o, worth in self.options.items()]
        return pd.DataFrame(rows, columns=["decision", "option", "expected_utility", "best"])

    @cached_property
    def policies(self) -> dict[str, pd.DataFrame]:
        """By open decision, in order: a row for each possible situation, with the best option."""
        return {name: self._policy(solved) for name, solved in self._solved.items()}

    def _policy(self, solved: Solved) -> pd.DataFrame:
        name, reads, _ = solved.stage
        nodes = self._diagram.diagram
        at_random, as_planned = (
            self._solver.chances(solved.stage, model, self._cases, self._weights)
            for model in (self._solver.model, self._model)
        )
        rows = np.flatnonzero(at_random)
        worth = solved.worth[rows] / at_random[rows, None]
        ranked = np.sort(worth, axis=1)[:, -2:]
        columns = {
            "best": np.array(nodes[name].states)[solved.best[rows]],
            "expected_utility": ranked[:, -1],
            "margin": ranked[:, -1] - ranked[:, 0],
            "probability": as_planned[rows],
        }
        states = [nodes[each].states for each in reads]
        index = pd.MultiIndex.from_product(states, names=reads)[rows] if reads else None
        return pd.DataFrame(columns, index)

    @cached_property
    def _model(self) -> Model:
        return self._solver.following(list(self._solved.values()))

    @cached_property
    def followed(self) -> Network:
        """The network in which each decision is a chance node that follows its policy."""
        tables, nodes = self._model.split(self._model.tables), dict(self._diagram.nodes)
        for name, node in self._diagram.decisions.items():
            reads = self._solved[name].stage.reads if name in self._solved else ()
            sure = [state == self.chosen.get(name) for state in node.states]
            cpt = tables[name] if name in self._solved else sure
            nodes[name] = altered(node, kind=CHANCE, parents=reads, cpt=cpt)
        return Network(nodes.values(), name=self._diagram.name, target=self._diagram.target)

    @property
    def rules(self) -> pd.DataFrame:
        """All the policies as one table, with each situation in words."""
        tables = []
        for name, policy in self.policies.items():
            reads = [self._diagram.diagram[n].title for n in self._solved[name].stage.reads]
            given = (
                [", ".join(map("{} = {}".format, reads, row)) for row in policy.index]
                if reads
                else ""
            )
            tables.append(policy.assign(decision=name, given=given).reset_index(drop=True))
        columns = ["decision", "given", "best", "expected_utility", "margin", "probability"]
        return pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=columns)

    @property
    def advice(self) -> str:
        """What to do next, in a sentence."""
        if self.decision is None:
            return "Every decision is taken."
        nodes = self._diagram.diagram
        title = nodes[self.decision].title
        if self.action is None:
            reads = listing(nodes[name].title for name in self._solved[self.decision].stage.reads)
            return f"{title}: the best option depends on {reads}."
        if not (others := {o: value for o, value in self.options.items() if o != self.action}):
            return f"{title}: {self.action}."
        rival = max(others, key=others.__getitem__)
        if self.margin <= 1e-12 * abs(others[rival]):
            return f"{title}: {self.action!r} and {rival!r} are equally good."
        margin = amount(self._diagram, self.margin)
        return f"{title}: {self.action!r}, which is better than {rival!r} by {margin}."

    @property
    def summary(self) -> str:
        worth = amount(self._diagram, self.expected_utility)
        return f"{self.advice} The expected utility is {worth}."


@checked
def decide(diagram: Network, evidence: Evidence | None = None, *, method: str = "virtual") -> Plan:
    """Find, exactly, the options with the highest expected utility. Several utilities add up.

    ``diagram``: a network with decision and utility nodes, or one from ``wb.set_actions``.
    ``evidence``: findings, as in ``wb.query``. An option given for a decision settles it.
    ``method``: what weights and memberships mean, as in ``wb.query``.

    A decision knows its parents, the earlier decisions and all that they knew. Where the arcs do
    not order the decisions, they are taken as listed.

    Returns a plan. ``.expected_utility`` is what following it is worth. ``.table`` gives that for
    each option of the next decision; ``.action`` is the best, and ``.margin`` its lead.
    ``.policies`` has a table for each open decision, with the ``best`` option in each situation.
    ``.followed`` is a network of chance nodes, to ask what happens under the plan.

    >>> import workbench as wb
    >>> rain = wb.Node("rain", ["yes", "no"], cpt=[0.25, 0.75])
    >>> take = wb.Node("umbrella", ["take", "leave"], kind="decision")
    >>> joy = wb.Node("joy", [], ["umbrella", "rain"], [[70, 80], [0, 100]], kind="utility")
    >>> plan = wb.decide(wb.Network([rain, take, joy]))
    >>> plan.action, round(plan.expected_utility, 1), round(plan.margin, 1)
    ('take', 77.5, 2.5)
    """
    return Plan(diagram, evidence, method)


def require_decision(network: Network) -> None:
    if not network.decisions:
        raise WorkbenchError(
            f"{network.name} has no decision. Name the actions and their costs with "
            "wb.set_actions, or add a decision and a utility node."
        )
    if not network.utilities:
        titles = listing(node.title for node in network.decisions.values())
        raise WorkbenchError(f"Nothing says what the options of {titles} are worth. Add a utility.")


def amount(network: Network, value: float) -> str:
    """A utility or a cost for a sentence, with the unit if the utilities agree on one."""
    units = {node.unit for node in network.utilities.values()}
    digits = f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value + 0:.4g}"
    return f"{digits} {units.pop() if len(units) == 1 else ''}".strip()


def _solver(network: Network, findings: Evidence) -> Solver:
    """The solver for findings of these kinds. The last few live as long as the network does."""
    certain = frozenset(name for name, finding in findings.items() if isinstance(finding, str))
    measured = frozenset(name for name, finding in findings.items() if isinstance(finding, float))
    key = certain, measured, frozenset(findings) - certain - measured
    kept = vars(network).get("_solvers", {})
    if key not in kept:
        recent = dict(list(kept.items())[1 - _SOLVERS_KEPT :])
        vars(network)["_solvers"] = kept = recent | {key: Solver(network, stages(network, *key))}
    return kept[key]
