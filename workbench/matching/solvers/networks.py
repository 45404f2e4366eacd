"""The probability of each candidate, from a Markov network or from a Bayesian network.

The first follows iMatch: Albagli, Ben-Eliyahu-Zohary and Shimony, "Markov network based ontology
matching", 2012. The second follows Mitra, Noy and Jaiswal, "OMEN: a probabilistic ontology mapping
tool", 2005.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from workbench.bayes.inference.propagation import FactorGraph
from workbench.bayes.model.network import Network, Node
from workbench.core.sparse import Floats, Ints, best_of_each, values_at
from workbench.matching.solvers.model import Model, logistic
from workbench.matching.tuning import Rules

_EXACT_UP_TO = 24


def _settle(graph: FactorGraph, unary: Floats) -> Floats:
    """Propagate over yes-or-no variables, and give each one's belief in yes."""
    return graph.propagate(unary, damping=0.3, max_iterations=60, tolerance=1e-6).beliefs[:, 1]


def markov_marginals(model: Model) -> Floats:
    """Each candidate's probability by belief propagation, which is exact on trees."""
    graph, pairs = FactorGraph(np.full(len(model), 2)), model.supporting_pairs()
    tables = np.ones((pairs.nnz, 2, 2))
    tables[:, 1, 1] = np.exp(pairs.data)
    graph.add_tables(np.column_stack(pairs.coords), tables)
    graph.add_at_most_one(model.exclusions.indptr, model.exclusions.indices)
    unary = np.column_stack([logistic(-model.log_odds), logistic(model.log_odds)])
    return _settle(graph, unary)


def _families(model: Model) -> Iterator[tuple[Ints, Floats]]:
    """For each number of parents: rows of (parents..., child), and each child's table.

    Arcs run from the likelier candidate to the less likely, and a child keeps the parents that
    can move it most. The meta-rules fill the tables: a true parent that supports the child
    multiplies its odds by a constant, and one that excludes it makes it false.
    """
    rank = np.argsort(np.argsort(-model.log_odds, kind="stable"))
    excludes = (model.exclusions.T @ model.exclusions).tocsr()
    child, parent = (excludes + model.supports).nonzero()
    child, parent = child[rank[parent] < rank[child]], parent[rank[parent] < rank[child]]
    effect = np.where(
        values_at(excludes, child, parent) > 0, -np.inf, values_at(model.supports, child, parent)
    )
    sway = logistic(model.log_odds[parent]) * np.minimum(abs(effect), Rules.strongest_parent)
    kept = best_of_each(child, sway, Rules.most_parents)
    child, parent, effect = child[kept], parent[kept], effect[kept]
    counts = np.bincount(child, minlength=len(model))
    for count in np.unique(counts):
        children, arcs = np.flatnonzero(counts == count), counts[child] == count
        shape = len(children), count
        states = np.array(list(product((False, True), repeat=count)), bool)
        moved = np.where(states, effect[arcs].reshape(shape)[:, None], 0).sum(axis=2)
        true = logistic(model.log_odds[children, None] + moved)
        tables = np.stack([1 - true, true], axis=-1).reshape(len(children), *(2,) * (count + 1))
        yield np.column_stack([parent[arcs].reshape(shape), children]), tables


def bayesian_network(model: Model) -> Network:
    """The Bayesian network, with a node named by each candidate's number."""
    return Network(
        Node(str(scope[-1]), ("different", "same"), tuple(scope[:-1]), table)
        for scopes, tables in _families(model)
        for scope, table in zip(scopes.tolist(), tables, strict=True)
    )


def bayesian_marginals(model: Model) -> Floats:
    """Each candidate's probability: exact for a small network, else by belief propagation."""
    if len(model) <= _EXACT_UP_TO:
        from workbench.bayes.inference.query import query

        beliefs = query(bayesian_network(model))
        return np.array([beliefs[str(candidate)]["same"] for candidate in range(len(model))])
    graph = FactorGraph(np.full(len(model), 2))
    for scopes, tables in _families(model):
        graph.add_tables(scopes, tables)
    return _settle(graph, np.ones((len(model), 2)))
