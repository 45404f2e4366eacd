"""Hiding a node: the cells of other nodes that follow only from it must go with it.

If the ill are treated by definition, "treated" gives "ill" away. So the statements that settle the
hidden node are taken out of the ontology, and the other nodes are read again.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from workbench.bayes.model.network import Node
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.features.base import Feature
from workbench.bridge.binding.population import Positions, shared_classes
from workbench.bridge.binding.unstated import differing, read_column
from workbench.core.sparse import Mask
from workbench.fuzzy.concepts import bases
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.entities import entities, literal_mask
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, is_built_in
from workbench.reasoning.hiding import blinded


def given_away(
    onto: Ontology, nodes: Sequence[Node], hidden: Collection[str], rows: Positions
) -> dict[str, Mask]:
    """By node, the individuals whose cells would tell of the ``hidden`` nodes.

    A node that depends on them also loses the "no" that it gives to silence: the hidden statement
    would have made that a "yes".
    """
    features = [feature for feature in map(feature_of, nodes) if feature.applies(onto)]
    targets = [feature for feature in features if feature.node.name in hidden]
    if not targets or len(targets) == len(features):
        return {}
    shared = shared_classes(onto, rows)
    others = _related(onto, targets, [f for f in features if f not in targets], shared)
    if not others:
        return {}
    removed = {triple for target in targets for triple in target.settling(onto, rows)}
    own = {value for feature in others for value in feature.values}
    own -= {value for target in targets for value in target.asked(onto)}
    removed = {(s, p, o) for s, p, o in removed if p != RDF.type or o not in own}
    cases = onto.terms[entities(onto).individuals[rows]]
    known = ((case, RDF.type, kind) for case in cases for kind in shared)
    blind = blinded(onto, removed, known) if removed else onto
    places = pd.Index(_people(blind)).get_indexer(_people(onto))

    def blind_cells(feature: Feature, reading: str | None) -> NDArray[np.object_]:
        cells = read_column(blind, feature.node, "no" if reading == "no" else None).cells
        return np.append(cells.astype(object), np.nan)[places]

    found = {}
    for feature in others:
        reading = feature.binding.unstated
        cells = read_column(onto, feature.node, reading).cells
        changed = differing(cells, blind_cells(feature, reading))[rows].any()
        if changed or any(feature.follows_from(onto, target) for target in targets):
            blank = np.full(len(cells), np.nan)
            safe = blank if feature.counts_silence else blind_cells(feature, None)
            found[feature.node.name] = differing(cells, safe)
    return found


def _people(onto: Ontology) -> NDArray[np.object_]:
    return onto.terms[entities(onto).individuals]


def _related(
    onto: Ontology, targets: Sequence[Feature], others: Sequence[Feature], shared: Sequence[str]
) -> list[Feature]:
    """The features that any chain of axioms ties to a target. The rest need no second reasoning.

    A class that holds of every case tells nothing, and so ties nothing together.
    """
    schema = [p for p in np.unique(onto.p) if is_built_in(onto.terms[p]) and p != onto.id(RDF.type)]
    ends = np.array([onto.s, onto.o])[:, np.isin(onto.p, schema)]
    ends = ends[:, ~literal_mask(onto)[ends[1]]]
    labelled = [(iri, base) for iri, c in fuzzy_layer(onto).concepts.items() for base in bases(c)]
    ends = np.column_stack([ends, *(onto.ids(pair) for pair in labelled)])
    mute = [-1, *onto.ids(shared), *(t for t in np.unique(ends) if is_built_in(onto.terms[t]))]
    ends = ends[:, ~np.isin(ends, mute).any(axis=0)]
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(onto.terms),) * 2)
    groups = sparse.csgraph.connected_components(graph, directed=False)[1]

    def reach(feature: Feature) -> set[int]:
        terms = onto.ids((*feature.required, *feature.binding.values))
        return set(groups[terms[terms >= 0]])

    touched = set().union(*map(reach, targets))
    return [feature for feature in others if reach(feature) & touched]
