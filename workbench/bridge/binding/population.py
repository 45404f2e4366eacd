"""Which individuals are the cases of a network, and what they are called."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import feature_of, observe
from workbench.core.errors import UnknownName
from workbench.core.sparse import Mask
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank, local_name
from workbench.reasoning.degrees.links import representatives
from workbench.reasoning.reasoner import case_reasoner

Positions = NDArray[np.intp]


def case_positions(onto: Ontology, network: Network) -> Positions:
    """Where the cases stand in ``entities(onto).individuals``, in order of their names.

    An individual with several names is one case, under the first.
    """
    if network.population and network.population in class_hierarchy(onto).position:
        members = case_reasoner(onto).lower(network.population) > 0
    else:
        members = with_findings(onto, observable(network))
    rows = np.flatnonzero(members)
    names = pd.Index(individual_names(onto)[rows], dtype="str")
    if len(names) and names.str.isdigit().all():
        names = names.str.zfill(names.str.len().max())
    rows = rows[names.argsort()]
    return rows[~pd.Index(representatives(onto)[entities(onto).individuals[rows]]).duplicated()]


def with_findings(onto: Ontology, nodes: Iterable[Node]) -> Mask:
    """The individuals of which any of these nodes says something."""
    found = np.zeros(len(entities(onto).individuals), bool)
    for node in nodes:
        found |= observe(onto, node).positive
    return found


def shared_classes(onto: Ontology, rows: Positions) -> list[str]:
    """The classes that hold all of these individuals in full, the smallest first."""
    members, classes = case_reasoner(onto).degree_matrix == 1, class_hierarchy(onto)
    places = np.flatnonzero(members[rows].sum(axis=0) == max(len(rows), 1))
    sizes, depths = members.sum(axis=0), classes.closure.sum(axis=1)
    return [classes.iris[i] for i in sorted(places, key=lambda i: (sizes[i], -depths[i]))]


def implied_population(onto: Ontology, nodes: Collection[Node]) -> str | None:
    """The smallest class that holds everyone with a finding, and is not itself a finding."""
    asked = {value for node in nodes for value in feature_of(node).values}
    rows = np.flatnonzero(with_findings(onto, nodes))
    return next((iri for iri in shared_classes(onto, rows) if iri not in asked), None)


def observable(network: Network) -> list[Node]:
    return [node for node in network.nodes.values() if node.binding and not node.latent]


def individual_term(onto: Ontology, name: str) -> str:
    """The IRI or blank node of an individual, by any of its names."""
    term = name if is_blank(name) else resolve(onto, name, "individuals")
    if onto.id(term) not in entities(onto).individuals:
        raise UnknownName("individual", name)
    return term


@per_ontology
def individual_names(onto: Ontology) -> NDArray[np.object_]:
    """Each individual's local name, or its IRI where the local name is not its own."""
    terms = onto.terms[entities(onto).individuals]
    texts = pd.Series(terms, dtype="str")
    names = texts.str.replace(r"^[^#]*#", "", regex=True).to_numpy(object)
    plain = texts.str.fullmatch(r"[^#]*#[^#%/]+").to_numpy(bool)
    names[~plain] = [term if is_blank(term) else local_name(term) for term in terms[~plain]]
    return np.where(pd.Index(names).duplicated(keep=False), terms, names)


@per_ontology
def individual_titles(onto: Ontology) -> dict[str, str]:
    """What to show for each of :func:`individual_names`: its label, unless others share that."""
    names = individual_names(onto)
    labels = [label(onto, term) for term in onto.terms[entities(onto).individuals]]
    shared = pd.Index(labels).duplicated(keep=False)
    return dict(zip(names, np.where(shared, names, np.array(labels, object)), strict=True))
