"""What an axiom with exceptions can still become: a probabilistic statement, or arcs."""

import pandas as pd

from workbench.axioms.counting.search import SLOTS
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.bayes.editing import add_arc, add_node
from workbench.bayes.model.network import Network
from workbench.bridge.binding.features.classes import InClass
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.probable_statements import state_axiom
from workbench.core.errors import WorkbenchError
from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple


def observed_probability(row: pd.Series) -> float:
    """The share of a proposal's cases in which it holds. A case of unknown type is no exception."""
    if PATTERNS[row.pattern].two_way:
        return float(row.support and 1 / (1 / row.sc + 1 / row.hc - 1))
    return float(row.pca if PATTERNS[row.pattern].judged_by_typed else row.sc)


def statement_triples(row: pd.Series) -> list[Triple]:
    """The triples that give a proposal its observed probability without asserting it."""
    probability, nothing = round(observed_probability(row), 4), Ontology.from_triples([])
    return state_axiom(
        nothing, row.axiom, probability, terms=row.terms, pattern=row.pattern
    ).triples()


def gives_arcs(row: pd.Series) -> bool:
    """Whether a proposal relates classes of one individual, as the nodes of a network do."""
    return bool(PATTERNS[row.pattern].arcs)


def with_axiom_arcs(onto: Ontology, network: Network | None, row: pd.Series) -> Network:
    """The network with arcs from a proposal's conditions to its conclusion, and any new nodes."""
    if not gives_arcs(row):
        able = [name for name, pattern in PATTERNS.items() if pattern.arcs]
        raise WorkbenchError(f"Only axioms of {', '.join(able)} can become arcs.")
    network, names = Network([], name=onto.name) if network is None else network, []
    for slots in PATTERNS[row.pattern].arcs:
        *path, kind = (row.terms[SLOTS.index(slot)] for slot in slots)
        node = InClass.suggest(onto, kind, tuple(path))
        same = [old for old in network.nodes.values() if old.binding == node.binding]
        node = same[0] if same else distinguished(onto, node, network.nodes)
        network = network if same else add_node(network, node).network
        names.append(node.name)
    *parents, child = names
    for parent in parents:
        if parent not in network.nodes[child].parents:
            network = add_arc(network, parent, child).network
    return network
