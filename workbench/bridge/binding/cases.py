"""An ontology's individuals as the cases of a network."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import observe
from workbench.core.arguments import checked
from workbench.core.errors import UnknownName
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank, local_name
from workbench.reasoning.reasoner import reasoner_for

Positions = NDArray[np.intp]


@checked
def case_table(
    onto: Ontology, network: Network, *, closed_world: bool | None = None
) -> pd.DataFrame:
    """Turn an ontology's individuals into a table of cases, by reasoning.

    - ``onto``: the ontology.
    - ``network``: its population gives the rows, and its bound nodes the columns. Without a
      population, every individual of which a node says something is a row.
    - ``closed_world``: with True, a class or a link that does not follow counts as "no"; with
      False it is missing. By default it is "no" just on the crisp nodes that would otherwise never
      get one, since learning would take their "yes" for certain. ``attrs["closed"]`` names them.

    Returns a DataFrame for ``wb.learn``, indexed by individual. A cell is missing, a state, a
    number on a fuzzy node, or a dictionary from state to weight.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> wb.case_table(onto, net)["calcium"].tolist()
    [nan, 12.4, 11.8, 9.3, 12.9, 10.6]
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


@checked
def individual_evidence(
    onto: Ontology, network: Network, individual: str, *, closed_world: bool = False
) -> dict[str, Any]:
    """Gather all that an ontology knows about one individual, stated or inferred.

    - ``onto``: the ontology.
    - ``network``: the nodes to fill in.
    - ``individual``: a name, label or IRI.
    - ``closed_world``: count a class or a link that does not follow as "no".

    Returns a dictionary from node to finding, which ``wb.query`` takes as evidence.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> wb.individual_evidence(onto, net, "Patient 2")
    {'calcium': 12.4, 'coma': 'yes'}
    """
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
