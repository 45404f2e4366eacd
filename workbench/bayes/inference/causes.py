"""Whether the arcs along which an intervention would act are known to be causes.

Also, whether the decisions on which a question depends have been taken.
"""

from collections.abc import Collection
from functools import lru_cache

from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import NotCausal, Remedy, WorkbenchError, listing

_ARCS_NAMED = 4


def require_causes(network: Network, forced: Collection[str], others: Collection[str]) -> None:
    """Refuse to set the ``forced`` nodes if arcs from data tie them to the ``others``.

    Such an arc might as well point the other way, so every one on a way between them counts.
    """
    if not (arcs := _in_doubt(network, frozenset(forced), frozenset(others))):
        return
    nodes = network.nodes
    shown = [f"{nodes[parent].title} → {nodes[child].title}" for parent, child in arcs]
    message = (
        f"The network cannot say what setting {listing(nodes[name].title for name in forced)} "
        f"would do. Arcs from data are not causes: {listing(shown, most=_ARCS_NAMED)} only "
        f"show{'s' * (len(arcs) == 1)} what goes together. Observe the value instead, or turn each "
        "arc from cause to effect and mark it as causal."
    )
    code = "workbench.bayes.editing.mark_causal(network, error.arcs)"
    raise NotCausal(message, arcs).offering(Remedy("Mark as causal", "causal", arcs, code))


def require_choices(network: Network, given: Collection[str], asked: Collection[str]) -> None:
    """Refuse to speak of the ``asked`` nodes if a decision that is not ``given`` acts on them."""
    for name, reached in acted_on(network).items():
        if name not in given and (hit := [each for each in asked if each in reached]):
            decision = network.nodes[name]
            titles = [network.nodes[each].title for each in hit if each != name]
            raise WorkbenchError(
                f"The decision {decision.title} has not been taken, so there are no probabilities "
                f"for {listing(titles) or 'it'}. Give its option "
                f"({listing(decision.states, 'or')}) as a finding or a column, or let wb.decide "
                "choose."
            )


def require_chance_alone(network: Network, lack: str, remedy: str) -> None:
    """Refuse a diagram whose chance nodes mean nothing without its decisions."""
    if acting := [network.nodes[name].title for name in acted_on(network)]:
        raise WorkbenchError(f"{lack}, and chance nodes depend on {listing(acting)}. {remedy}.")


def acted_on(network: Network) -> dict[str, set[str]]:
    """By each decision that acts on chance nodes: itself, and all the nodes that it reaches."""
    reached = {name: {name} for name in network.decisions if name in network.nodes}
    for name in network.parents_first if reached else ():
        for below in reached.values():
            if not below.isdisjoint(network.nodes[name].parents):
                below.add(name)
    return reached


def idle_decisions(network: Network) -> dict[str, Node]:
    """Those that act on no chance node, and so are not among the network's ``nodes``."""
    return {name: node for name, node in network.decisions.items() if name not in network.nodes}


def askable(network: Network) -> dict[str, Node]:
    """Every node that takes a finding. That of a decision is the option that was taken."""
    return {**network.nodes, **idle_decisions(network)}


@lru_cache(maxsize=32)
def _in_doubt(
    network: Network, forced: frozenset[str], others: frozenset[str]
) -> tuple[origin.Arc, ...]:
    if not (unmarked := origin.associations(network)):
        return ()
    import networkx as nx

    # An arc is on a way between the two sets if it shares a cycle with a shortcut between them.
    start, end = 0, 1
    ties = [*((start, name) for name in forced), *((end, name) for name in others - forced)]
    graph = nx.Graph([*network.arcs, *ties, (start, end)])
    between = next(part for part in nx.biconnected_components(graph) if {start, end} <= part)
    return tuple(arc for arc in unmarked if between.issuperset(arc))
