"""Networks to and from pgmpy's models."""

from typing import Any

import numpy as np
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork

from workbench.bayes.inference.causes import require_chance_alone
from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import checked
from workbench.core.errors import InvalidNetwork

_CARRIED = ("position", "seen", "cost")


@checked
def to_pgmpy(net: Network) -> DiscreteBayesianNetwork:
    """Returns the network ``net`` as pgmpy's model, with its states, tables and latent marks.

    Fuzzy states become crisp. Decisions and utilities travel in the model's ``graph``, from which
    ``wb.from_pgmpy`` takes them back. A decision that acts on a chance node is refused.

    >>> import workbench as wb
    >>> wb.to_pgmpy(wb.load_example("cancer").network).get_parents("headache")
    ['tumour']
    """
    require_chance_alone(net, "pgmpy has no decisions", "Pass wb.decide(net).followed")
    model = DiscreteBayesianNetwork()
    if net.decision_nodes:
        model.graph["decision_nodes"] = net.decision_nodes
    model.name = net.name
    model.graph["origin"] = net.origin
    model.add_nodes_from(net.nodes)
    for node in net.nodes.values():
        model.nodes[node.name].update({key: v for key in _CARRIED if (v := getattr(node, key))})
    model.latents = {node.name for node in net.nodes.values() if node.latent}
    model.add_edges_from(net.arcs)
    for node in net.nodes.values():
        table = TabularCPD(
            node.name,
            len(node.states),
            node.cpt.reshape(-1, len(node.states)).T.copy(),
            evidence=list(node.parents) or None,
            evidence_card=list(node.cpt.shape[:-1]) or None,
            state_names={name: list(net.nodes[name].states) for name in (node.name, *node.parents)},
        )
        model.add_cpds(table)
    return model


@checked
def from_pgmpy(model: DiscreteBayesianNetwork) -> Network:
    """Returns the ``wb.Network`` of a discrete ``model`` of pgmpy's whose nodes all have tables.

    Names that are not text become text.

    >>> import workbench as wb
    >>> model = wb.to_pgmpy(wb.load_example("cancer").network)
    >>> wb.from_pgmpy(model).nodes["coma"].parents
    ('calcium', 'tumour')
    """
    tables = {table.variable: table for table in model.cpds if isinstance(table, TabularCPD)}
    if faults := [fault for name in model if (fault := _fault(model, name, tables))]:
        raise InvalidNetwork(faults)
    nodes = []
    for name in model:
        own, *parents = tables[name].variables
        cpt = np.moveaxis(np.asarray(tables[name].values), 0, -1)
        # A child's table may list a parent's states in another order than the parent does.
        for axis, parent in enumerate(parents):
            listed = list(tables[name].state_names[parent])
            if set(listed) == set(states := tables[parent].state_names[parent]):
                cpt = cpt.take([listed.index(state) for state in states], axis)
        states = tables[name].state_names[own]
        carried: dict[str, Any] = {
            key: v for key in _CARRIED if isinstance(v := model.nodes[name].get(key), tuple | float)
        }
        latent = name in model.latents
        nodes.append(Node(str(name), states, tuple(parents), cpt, latent=latent, **carried))
    nodes += model.graph.get("decision_nodes", ())
    return Network(nodes, name=model.name or "network", origin=model.graph.get("origin", ""))


def _fault(model: DiscreteBayesianNetwork, name: object, tables: dict[object, TabularCPD]) -> str:
    if name not in tables:
        return f"{name} has no TabularCPD; add one or fit the model."
    if set(tables[name].variables[1:]) != set(model.predecessors(name)):
        return f"{name}'s table is not over its parents in the graph; correct one of the two."
    for parent in tables.keys() & model.predecessors(name):
        listed = list(tables[name].state_names[parent])
        unnamed = listed == list(range(len(listed)))
        if not unnamed and set(listed) != set(tables[parent].state_names[parent]):
            return f"{name}'s table gives {parent} other states than it has; use the same names."
    return ""
