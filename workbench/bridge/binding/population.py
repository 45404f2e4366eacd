"""Which individuals are the cases of a network, and what they are called."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import feature_of, observe
from workbench.bridge.storage.records import network_terms
from workbench.core.errors import UnknownName
from workbench.core.sparse import Indices, Mask, Matrix, from_cells, incidence, positions
from workbench.ontology.axioms.model import Domain
from workbench.ontology.axioms.simple import simple
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import domains
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank, local_name
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.crisp.facts import entailed_types
from workbench.reasoning.degrees.links import representatives
from workbench.reasoning.facts import types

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
        if found.all():
            break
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


@per_ontology
def populations(onto: Ontology) -> pd.DataFrame:
    """The classes whose individuals could be the cases: those with most said about them first.

    What is said of a visit or an atom is also said about its patient or its compound.
    """
    hierarchy, members = class_hierarchy(onto), types(onto).astype(np.int64)
    facts = _facts(onto)
    found = pd.DataFrame(
        {
            "class": hierarchy.iris,
            "individuals": members.sum(axis=0),
            # On a tie, "Patient" beats an "Elderly" that all are in to some degree.
            "stated": entailed_types(onto).sum(axis=0),
            "facts": members.T @ facts,
            "properties": domains(onto).sum(axis=0),
            "depth": hierarchy.closure.sum(axis=1),
            "kinds": hierarchy.closure.sum(axis=0),
        }
    )
    useful = (found.individuals + found.properties > 0) | found["class"].isin(hierarchy.roots)
    found = found[useful & ~found["class"].isin(network_terms(onto))]
    # A property is declared for a class that lies within all of its domains.
    needed = domains(onto).astype(np.int64)
    met = (hierarchy.closure[found.index.to_numpy()] @ needed.T).tocoo()
    declared = np.bincount(met.row[met.data == needed.sum(axis=1)[met.col]], minlength=len(found))
    found = found.assign(declared=declared, cases=found.individuals.where(found.facts > 0, 0))
    # Of "thing" and a "human" that has most of its facts, properties are declared for the latter.
    own = found["class"].map(Counter(axiom.expression for axiom in simple(onto, Domain)))
    top = hierarchy.closure[:, found.facts.nlargest(1).index].sum(axis=1)[found.index] > 0
    found = found.assign(own=own.where(top & (2 * found.facts > found.facts.max()), 0))
    order = ["own", "facts", "cases", "declared", "stated", "individuals", "depth", "kinds"]
    found = found.sort_values(order, ascending=False)
    found.insert(1, "label", [label(onto, iri) for iri in found["class"]])
    return found[["class", "label", "individuals"]].reset_index(drop=True)


def default_population(onto: Ontology, target: Node | None = None) -> str | None:
    """The first of :func:`populations`, or the first that holds most of whom a target speaks of."""
    ranked = populations(onto)["class"].tolist()
    if target is not None and len(rows := np.flatnonzero(observe(onto, target).positive)):
        held, answers = types(onto)[rows].sum(axis=0), feature_of(target).values
        places = class_hierarchy(onto).position
        ranked = [
            c for c in ranked if 2 * held[places[c]] > len(rows) and c not in answers
        ] + ranked
    return next(iter(ranked), None)


def _facts(onto: Ontology) -> NDArray[np.float64]:
    """How many properties each individual has, with those of its parts and of their parts."""
    people = entities(onto).individuals
    own = incidence(people, property_hierarchy(onto).ids, (onto.s, onto.p)).sum(axis=1)
    parts = Matrix((len(people),) * 2, dtype=bool)
    for role in onto.terms[entities(onto).object_properties]:
        starts, ends = (positions(people, side) for side in onto.pairs(role))
        starts, ends = starts[known := (starts >= 0) & (ends >= 0)], ends[known]
        if _owns(starts, ends, own):
            parts += from_cells(starts, ends, parts.shape)
        # A visit that names its patient, but not a patient that names a doctor.
        elif _owns(ends, starts, own) and own[ends].mean() >= max((own[starts].mean() - 1) / 2, 1):
            parts += from_cells(ends, starts, parts.shape)
    return own + parts @ (own + 1 + parts @ (own + 1))


def _owns(wholes: Indices, parts: Indices, facts: NDArray[np.float64]) -> bool:
    """Whether these links lead to things that belong to one whole each, and are none themselves.

    Three hospitals with two hundred patients are too few to be cases. Ten compounds are not, since
    hardly anything is said of an atom.
    """
    owners, owned = np.unique(wholes), np.unique(parts)
    apart = 2 * len(np.intersect1d(owners, owned)) < len(owners)
    enough = len(owners) ** 2 >= len(owned) or (len(owners) >= 10 and facts[owned].mean() <= 2)
    return bool(apart and enough and len(owned) >= 0.9 * len(parts))
