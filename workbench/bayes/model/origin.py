"""Which parts of a network were fitted from data, and so are not an expert's word.

A cross-validation fits those parts again, and an intervention does not take such arcs for causes.
The record is the JSON text in ``Network.origin``. A table or a partition is recognised by a hash
of its numbers: once somebody replaces it, it is theirs and no longer the data's.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.node import altered
from workbench.fuzzy.partitions import Ramp, with_ramps

Arc = tuple[str, str]


class Misfit(NamedTuple):
    """What chosen arcs and cuts add to the variance of an answer p, in units of p (1 - p).

    That is ``own``, and for each finding its node's entry in ``findings``, or else ``each``.
    """

    own: float
    each: float
    findings: Mapping[str, float]


@dataclass(frozen=True)
class Recipe:
    """What ``suggest_network`` was asked for, and the nodes, arcs and cuts that it chose.

    ``causal`` holds those of the arcs that the user has since vouched for, and ``left_out`` the
    columns that became no node. Where tuning has stretched a node's fuzzy states, ``stretched``
    holds their new hash and the ramps that were suggested. ``watched`` maps each node that says
    whether another was measured to that other. ``picked`` holds the formulas of the nodes that a
    search of an ontology picked, and ``barred`` the formulas and IRIs that it had to avoid.
    """

    target: str | None = None
    structure: str = "auto"
    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    max_states: int = 5
    nodes: tuple[str, ...] = ()
    arcs: tuple[Arc, ...] = ()
    cuts: Mapping[str, str] = field(default_factory=dict)
    causal: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    likely: tuple[Arc, ...] = ()
    left_out: tuple[str, ...] = ()
    stretched: Mapping[str, tuple[str, list[Ramp]]] = field(default_factory=dict)
    watched: Mapping[str, str] = field(default_factory=dict)
    picked: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("required", "forbidden", "arcs", "causal", "likely"):
            object.__setattr__(self, name, tuple((a, b) for a, b in getattr(self, name)))
        object.__setattr__(self, "tiers", tuple(map(tuple, self.tiers)))

    @property
    def backwards(self) -> set[Arc]:
        """The arcs that would lead from a tier to an earlier one."""
        pairs = combinations(self.tiers, 2)
        return {arc for earlier, later in pairs for arc in product(later, earlier)}

    def has_cut(self, node: Node) -> bool:
        """Whether the node's fuzzy states are still those that came from the data."""
        return node.fuzzy and (self.cuts.get(node.name) == cuts_hash(node) or self.is_tuned(node))

    def is_tuned(self, node: Node) -> bool:
        return node.name in self.stretched and self.stretched[node.name][0] == cuts_hash(node)

    def renamed(self, old: str, new: str) -> Recipe:
        def arcs(pairs: Iterable[Arc]) -> tuple[Arc, ...]:
            return tuple((new if a == old else a, new if b == old else b) for a, b in pairs)

        return replace(
            self,
            target=new if self.target == old else self.target,
            required=arcs(self.required),
            forbidden=arcs(self.forbidden),
            nodes=tuple(new if name == old else name for name in self.nodes),
            arcs=arcs(self.arcs),
            causal=arcs(self.causal),
            tiers=tuple(tuple(new if name == old else name for name in own) for own in self.tiers),
            likely=arcs(self.likely),
            cuts={new if name == old else name: cut for name, cut in self.cuts.items()},
            stretched={new if name == old else name: was for name, was in self.stretched.items()},
            watched=dict(arcs(self.watched.items())),
        )


def recipe(network: Network) -> Recipe | None:
    """How the network was suggested from a table, if it was."""
    stored = _record(network).get("recipe")
    known = {item.name for item in fields(Recipe)}
    return stored and Recipe(**{name: stored[name] for name in known & stored.keys()})


def with_recipe(network: Network, new: Recipe) -> Network:
    return _with_entry(network, "recipe", asdict(new))


def is_for_target(network: Network) -> bool:
    """Whether the network was suggested for its present target, so that learning tunes it."""
    found = recipe(network)
    return bool(found and found.nodes and found.target == network.target)


def associations(network: Network) -> tuple[Arc, ...]:
    """The arcs that came from data, and that nobody has marked as causes."""
    found = recipe(network) or Recipe()
    suggested = set(found.arcs) - {*found.required, *found.causal}
    return tuple(arc for arc in network.arcs if arc in suggested)


def with_causal(network: Network, arcs: Iterable[Arc], causal: bool = True) -> Network:
    """Mark suggested arcs as causes, or take the mark away."""
    found = recipe(network) or Recipe()
    if not (chosen := set(arcs) & set(found.arcs)):
        return network
    marked = {*found.causal} | chosen if causal else {*found.causal} - chosen
    return with_recipe(network, replace(found, causal=tuple(sorted(marked))))


def renamed(network: Network, old: str, new: str) -> Network:
    """The record after a node has got a new name."""
    guessed = [new if name == old else name for name in guessed_nodes(network)]
    found, network = recipe(network), with_guessed(network, guessed)
    network = with_tuned_for(network, new) if tuned_for(network) == old else network

    def keys(by_node: Mapping[str, Any]) -> dict[str, Any]:
        return {new if name == old else name: own for name, own in by_node.items()}

    errors = {n: own._replace(findings=keys(own.findings)) for n, own in misfits(network).items()}
    network = with_misfits(network, keys(errors))
    return with_recipe(network, found.renamed(old, new)) if found else network


def guessed_nodes(network: Network) -> list[str]:
    """The nodes whose tables were learned although no case showed their states."""
    return _record(network).get("guessed", [])


def with_guessed(network: Network, names: Iterable[str]) -> Network:
    return _with_entry(network, "guessed", sorted(names))


def counted_rows(network: Network) -> dict[str, str]:
    """By node, the cases behind its rows, as ``support`` writes them."""
    return _record(network).get("cases", {})


def with_counted_rows(network: Network, rows: Mapping[str, str]) -> Network:
    return _with_entry(network, "cases", rows)


def misfits(network: Network) -> dict[str, Misfit]:
    """By the node that is asked about, as learning measured them."""
    return {name: Misfit(*own) for name, own in _record(network).get("misfits", {}).items()}


def with_misfits(network: Network, found: Mapping[str, Misfit]) -> Network:
    return _with_entry(network, "misfits", found)


def cuts_hash(node: Node) -> str:
    return _hash([value for membership in node.memberships for value in membership.parameters])


def tuned_for(network: Network) -> str | None:
    """The target for which the learned tables were tuned, if they were."""
    return _record(network).get("tuned")


def with_tuned_for(network: Network, target: str | None) -> Network:
    return _with_entry(network, "tuned", target)


def with_stretched(network: Network, ramps: Mapping[str, list[Ramp]]) -> Network:
    """Give suggested fuzzy states other ramps, and note those that they had."""
    if not ramps or not (found := recipe(network)):
        return network
    nodes = [_with_ramps(network.nodes[name], own) for name, own in ramps.items()]
    notes = {n.name: (cuts_hash(n), node_ramps(network.nodes[n.name])) for n in nodes}
    found = replace(found, stretched={**found.stretched, **notes})
    return with_recipe(network.with_nodes(*nodes), found)


def unstretched(network: Network, names: Collection[str]) -> Network:
    """The network in which these nodes' fuzzy states, if tuned, are as they were suggested."""
    if not (found := recipe(network)) or not found.stretched:
        return network
    tuned = [node for node in network.nodes.values() if found.is_tuned(node)]
    nodes = [_with_ramps(n, found.stretched[n.name][1]) for n in tuned if n.name in names]
    left = {node.name: found.stretched[node.name] for node in tuned if node.name not in names}
    return with_recipe(network.with_nodes(*nodes), replace(found, stretched=left))


def node_ramps(node: Node) -> list[Ramp]:
    """The ramps of fuzzy states that were suggested: where each but the last falls to 0."""
    return [(curve.parameters[-2], curve.parameters[-1]) for curve in node.memberships[:-1]]


def _with_ramps(node: Node, ramps: list[Ramp]) -> Node:
    states = with_ramps(dict(zip(node.states, node.memberships, strict=True)), ramps)
    return altered(node, memberships=tuple(states.values()))


def learned_nodes(network: Network) -> tuple[str, ...]:
    """The nodes whose tables came from data."""
    marks = _record(network).get("learned", {})
    return tuple(
        name
        for name, node in network.nodes.items()
        if name in marks and marks[name]["table"] == _hash(node.cpt)
    )


def mark_learned(
    given: Network,
    fitted: Network,
    names: Iterable[str],
    drafts: Mapping[str, Floats] | None = None,
) -> Network:
    """Note that these tables of ``fitted`` came from data, and keep the priors of ``given``.

    ``drafts`` are experts' tables that were no priors, but of which some rows live on.
    """
    has_priors = any(node.prior_strength for node in given.nodes.values())
    priors = {
        name: node.cpt.ravel().tolist()
        for name, node in (unlearned(given) if has_priors else given).nodes.items()
        if node.prior_strength > 0
    }
    marks: dict[str, dict[str, Any]] = {
        name: {"table": _hash(fitted.nodes[name].cpt), "prior": priors.get(name)}
        for name in sorted(names)
    }
    for name, draft in (drafts or {}).items():
        marks[name]["draft"] = draft.ravel().tolist()
    return _with_entry(fitted, "learned", marks)


def unlearned(network: Network) -> Network:
    """The network without anything that learning put in its tables.

    A learned table goes back to the expert's prior or draft, or to uniform, and is not frozen.
    Fuzzy states that were tuned with it go back to those that were suggested.
    """
    marks = _record(network).get("learned")
    if not marks:
        return network
    nodes = []
    for name in learned_nodes(network):
        node, prior = network.nodes[name], marks[name]["prior"] or []
        strength = node.prior_strength if prior else 0.0
        table = prior or marks[name].get("draft", [])
        nodes.append(altered(node, cpt=table, prior_strength=strength, frozen=False))
    network = with_tuned_for(unstretched(network.with_nodes(*nodes), network.nodes), None)
    return _with_entry(with_misfits(with_counted_rows(network, {}), {}), "learned", None)


def with_priors_restored(network: Network) -> Network:
    """The network to learn again, so that earlier cases do not count twice through a prior."""
    before = unlearned(network).nodes
    return network.with_nodes(
        *(
            before[name]
            for name in learned_nodes(network)
            if not network.nodes[name].frozen
            and (before[name].prior_strength or not network.nodes[name].prior_strength)
        )
    )


def _record(network: Network) -> dict[str, Any]:
    return json.loads(network.origin or "{}")


def _with_entry(network: Network, key: str, value: object) -> Network:
    record = {name: kept for name, kept in {**_record(network), key: value}.items() if kept}
    text = json.dumps(record, sort_keys=True) if record else ""
    return network if text == network.origin else network.replace(origin=text)


def _hash(numbers: ArrayLike) -> str:
    with np.errstate(over="ignore"):  # The open end of a bin.
        return hashlib.blake2b(np.asarray(numbers, "<f4").tobytes(), digest_size=6).hexdigest()
