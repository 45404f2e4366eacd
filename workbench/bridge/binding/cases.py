"""An ontology's individuals as the cases of a network."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import observe
from workbench.core.arguments import require
from workbench.core.errors import UnknownName
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank, local_name
from workbench.reasoning.reasoner import reasoner_for

Positions = NDArray[np.intp]


def case_table(
    onto: Ontology, network: Network, *, closed_world: bool | None = None
) -> pd.DataFrame:
    """A row for each individual of the network's population, and a column for each bound node.

    A cell is missing, a state, a number on a fuzzy node, or a mapping of state to weight. What the
    ontology neither entails nor rules out is missing; with ``closed_world``, a class or a link
    that is not entailed counts as "no". A network without a population takes every individual of
    which one of its nodes says something.

    By default the world is closed just for the crisp nodes to which it never says "no", since
    learning would take their "yes" for certain. ``attrs["closed"]`` names them.
    """
    rows = case_positions(onto, network)
    nodes = _observable(network)
    closed = [n.name for n in nodes if closed_world is None and _only_affirmed(onto, n, rows)]
    columns = {
        n.name: observe(onto, n, closed_world or n.name in closed).cells[rows] for n in nodes
    }
    index = pd.Index(individual_names(onto)[rows], name="individual", dtype="str")
    table = pd.DataFrame(columns, index).infer_objects()
    table.attrs["closed"] = closed
    return table


def _only_affirmed(onto: Ontology, node: Node, rows: Positions) -> bool:
    """Whether some cases get a yes, none gets a no, and a closed world would give the rest one."""
    if node.fuzzy:
        return False
    cells, positive = (column[rows] for column in observe(onto, node))
    known, known_if_closed = pd.notna(cells), pd.notna(observe(onto, node, True).cells[rows])
    return bool(known.any() and positive[known].all() and (known_if_closed > known).any())


def individual_evidence(
    onto: Ontology, network: Network, individual: str, *, closed_world: bool = False
) -> dict[str, Any]:
    """All that the ontology knows about one individual, asserted or inferred, as evidence."""
    row = entities(onto).individuals.searchsorted(onto.id(individual_term(onto, individual)))
    cells = {
        node.name: observe(onto, node, closed_world).cells[[row]].tolist()[0]
        for node in _observable(network)
    }
    return {name: cell for name, cell in cells.items() if cell == cell}


def individual_term(onto: Ontology, name: str) -> str:
    """The IRI or blank node of an individual, by any of its names."""
    term = name if is_blank(name) else resolve(onto, name, "individuals")
    if onto.id(term) not in entities(onto).individuals:
        raise UnknownName("individual", name)
    return term


def case_positions(onto: Ontology, network: Network) -> Positions:
    """Where the cases stand in ``entities(onto).individuals``, in order of their names."""
    require(network, Network)
    if network.population and network.population in class_hierarchy(onto).position:
        members = reasoner_for(onto).lower(network.population) > 0
    else:
        members = np.zeros(len(entities(onto).individuals), bool)
        for node in _observable(network):
            members |= observe(onto, node).positive
    rows = np.flatnonzero(members)
    return rows[pd.Index(individual_names(onto)[rows], dtype="str").argsort()]


@per_ontology
def individual_names(onto: Ontology) -> NDArray[np.object_]:
    """Each individual's local name, or its IRI where the local name is not its own."""
    terms = onto.terms[entities(onto).individuals]
    names = np.array([term if is_blank(term) else local_name(term) for term in terms], object)
    return np.where(pd.Index(names).duplicated(keep=False), terms, names)


@per_ontology
def individual_titles(onto: Ontology) -> dict[str, str]:
    """What to show for each of :func:`individual_names`: its label, unless others share that."""
    names = individual_names(onto)
    labels = [label(onto, term) for term in onto.terms[entities(onto).individuals]]
    shared = pd.Index(labels).duplicated(keep=False)
    return dict(zip(names, np.where(shared, names, np.array(labels, object)), strict=True))


def _observable(network: Network) -> list[Node]:
    return [node for node in network.nodes.values() if node.binding and not node.latent]
