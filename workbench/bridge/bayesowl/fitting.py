"""Fitting a translated taxonomy to probabilities.

Proportional fitting, which BayesOWL uses, tends to the distribution that meets the targets and is
nearest to the initial one in relative entropy. That distribution is found here directly:
each target gets a weight, and the weights minimise a convex function whose gradient one
pass of inference gives. The logic nodes are then folded into the tables of the classes.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
from scipy.optimize import minimize

from workbench.bayes.learning.expectation import TrainingData
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bridge.bayesowl.targets import Claim, Target, counted_targets, stated_targets
from workbench.bridge.bayesowl.translation import (
    Translation,
    check_width,
    state_grid,
    translate,
    yes_or_no,
)
from workbench.bridge.binding.features.base import YES_NO
from workbench.core.arguments import checked
from workbench.core.errors import NoConvergence
from workbench.core.progress import time_limit
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.ontology.store import Ontology

TOLERANCE = 1e-5
_LARGEST_WEIGHT = 40.0


@dataclass(frozen=True, repr=False)
class TaxonomyFit(Result):
    """``network`` has a node for each class and needs no standing evidence.

    ``translation`` is BayesOWL's own form before fitting, with its logic nodes.
    """

    stands_for = "network"

    network: Network
    translation: Translation
    targets: tuple[Target, ...]
    fitted: tuple[float, ...]
    basis: str

    @property
    def table(self) -> pd.DataFrame:
        rows = [(str(t), t.probability, p) for t, p in zip(self.targets, self.fitted, strict=True)]
        return pd.DataFrame(rows, columns=["probability of", "target", "fitted"])

    @property
    def summary(self) -> str:
        classes = counted(len(self.translation.classes), "class")
        relations = counted(len(self.translation.logic), "logical relation")
        return f"{classes} and {relations}, {self.basis}."


@checked
def taxonomy_network(
    onto: Ontology,
    probabilities: Mapping[str, float] | None = None,
    *,
    classes: Iterable[str] | None = None,
) -> TaxonomyFit:
    """Turn a taxonomy into a network that obeys its logic, as BayesOWL does.

    - ``onto``: the ontology.
    - ``probabilities``: what to fit, by keys such as "Male" or "Man | Human, not Young". Any that
      contradict the rest are refused by name. By default, each class's share of the individuals.
    - ``classes``: take just these classes and all below them.

    Returns a result whose ``.network`` has a yes-or-no node for each class, and whose ``.table``
    sets each fitted probability beside its target.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> fit = wb.taxonomy_network(onto, {"Patient": 0.5, "BrainTumour | Patient": 0.1})
    >>> round(wb.query(fit.network)["BrainTumour"]["yes"], 3)
    0.05
    """
    translation = translate(onto, classes)
    if probabilities is None:
        targets, cases, left_out = counted_targets(onto, translation)
        basis = f"fitted to {counted(cases, 'individual')}"
        if left_out:
            basis += f" ({left_out:,} more are too loosely classified to count)"
    else:
        targets = stated_targets(onto, translation, probabilities)
        basis = f"fitted to {counted(len(targets), 'stated probability')}"
    model = _Model(translation, targets)
    weights = np.zeros(len(targets))
    if targets:
        bounds = [(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)] * len(targets)
        # A conditional target's gradient shrinks with the probability of its condition.
        slope = 1e-11 if any(target.given for target in targets) else 1e-8
        options = {"ftol": 0, "gtol": slope, "maxiter": 1000, "maxcor": 50}
        with time_limit("Fitting the taxonomy", "Take fewer classes."):
            weights = minimize(model.dual, weights, jac=True, bounds=bounds, options=options).x
    fitted = model.probabilities(weights)
    misses = np.nan_to_num(abs(fitted - [target.probability for target in targets]), nan=1)
    if misses.max(initial=0) > TOLERANCE:
        worst = np.argsort(-misses, kind="stable")[: min(3, (misses > TOLERANCE).sum())]
        named = "; ".join(f"P({targets[i]}) = {targets[i].probability:g}" for i in worst)
        raise NoConvergence(
            f"These cannot hold together with the taxonomy and the other probabilities: {named}. "
            "Change or remove one of them."
        )
    return TaxonomyFit(
        model.folded(weights), translation, tuple(targets), tuple(fitted.tolist()), basis
    )


class _Model:
    """The translation with an observed child for each target, whose table carries its weight."""

    def __init__(self, translation: Translation, targets: Sequence[Target]) -> None:
        self.translation = translation
        self.scopes, self.events, self.conditions, self.features = [], [], [], []
        self.allowed = []
        for target in targets:
            scope = tuple(dict.fromkeys(name for name, _ in target.event + target.given))
            grid = state_grid(f"P({target})", [translation.network.nodes[name] for name in scope])
            event, given = _holds(grid, target.event), _holds(grid, target.given)
            feature = given * (event - target.probability)
            self.scopes.append(scope)
            self.events.append(event & given)
            self.conditions.append(given)
            self.features.append(feature)
            # No finite weight reaches 0 or 1, so those targets rule their exceptions out.
            self.allowed.append((feature == 0) | (0 < target.probability < 1))
        self.parents = self._parents()
        self.data = self._observed(self._network(np.zeros(len(targets))))

    def dual(self, weights: Floats) -> tuple[float, Floats]:
        """The log of the normalising constant, and its gradient."""
        log_total, marginals = self._marginals(weights)
        pairs = list(zip(weights, self.features, marginals, strict=True))
        scaling = sum((weight * feature).max() for weight, feature, _ in pairs)
        return log_total + scaling, np.array([(feature * m).sum() for _, feature, m in pairs])

    def probabilities(self, weights: Floats) -> Floats:
        triples = zip(self._marginals(weights)[1], self.events, self.conditions, strict=True)
        with np.errstate(invalid="ignore"):
            return np.array([m[event].sum() / m[given].sum() for m, event, given in triples])

    def folded(self, weights: Floats) -> Network:
        """The same distribution over the classes alone."""
        probes = [Node(f"family of {n}", YES_NO, (*ps, n)) for n, ps in self.parents.items()]
        network = self._network(weights).with_nodes(*probes)
        counts = self._observed(network).expect(network).counts
        nodes = []
        for probe, (name, parents) in zip(probes, self.parents.items(), strict=True):
            joint = counts[probe.name][..., 0]
            last_state = np.eye(joint.shape[-1])[-1]
            total = joint.sum(axis=-1, keepdims=True)
            cpt = np.where(total > 0, joint / np.where(total > 0, total, 1), last_state)
            nodes.append(replace(network.nodes[name], parents=parents, cpt=cpt))
        return self.translation.network.replace(nodes)

    def _network(self, weights: Floats) -> Network:
        nodes = []
        for place, (weight, feature) in enumerate(zip(weights, self.features, strict=True)):
            yes = np.exp(weight * feature - (weight * feature).max()) * self.allowed[place]
            nodes.append(Node(f"target {place}", YES_NO, self.scopes[place], yes_or_no(yes)))
        return self.translation.network.with_nodes(*nodes)

    def _observed(self, network: Network) -> TrainingData:
        """One case, in which every added node is "yes"."""
        seen = network.nodes.keys() - self.parents.keys()
        case = pd.DataFrame({name: ["yes" if name in seen else None] for name in network.nodes})
        return TrainingData(network, case)

    def _marginals(self, weights: Floats) -> tuple[float, list[Floats]]:
        found = self.data.expect(self._network(weights))
        marginals = [found.counts[f"target {place}"][..., 0] for place in range(len(weights))]
        return found.log_likelihood, marginals

    def _parents(self) -> dict[str, tuple[str, ...]]:
        """Parents that make the logic nodes needless: eliminate classes, subclasses first."""
        translation = self.translation
        nodes, order = (
            translation.network.nodes,
            [*translation.families, *translation.classes.values()],
        )
        scopes = [(*nodes[name].parents, name) for name in order]
        scopes += [nodes[name].parents for name in translation.logic] + self.scopes
        graph = nx.Graph(pair for scope in scopes for pair in combinations(scope, 2))
        graph.add_nodes_from(order)
        below = {
            name: set(translation.network.children(name)).intersection(order) for name in order
        }
        below |= {name: set(members) for name, members in translation.families.items()}
        parents: dict[str, tuple[str, ...]] = {}
        while graph:
            leaves = [n for n in reversed(order) if n in graph and below[n] <= parents.keys()]
            name = min(leaves, key=graph.degree)
            parents[name] = tuple(sorted(graph[name], key=order.index))
            check_width(name, [nodes[member] for member in (name, *parents[name])])
            graph.add_edges_from(combinations(parents[name], 2))
            graph.remove_node(name)
        return dict(reversed(parents.items()))


def _holds(grid: Mapping[str, np.ndarray], claims: Sequence[Claim]) -> np.ndarray:
    holding = np.ones(next(iter(grid.values())).shape, bool)
    for name, truth in claims:
        holding &= (grid[name] == 0) == truth
    return holding
