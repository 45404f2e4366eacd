"""Matching as inference in a Markov network, after iMatch.

Albagli, Ben-Eliyahu-Zohary and Shimony, "Markov network based ontology matching", 2012.
"""

import numpy as np

from workbench.bayes.inference.propagation import FactorGraph
from workbench.core.sparse import Floats
from workbench.matching.solvers.model import Model, logistic


def settle(graph: FactorGraph, unary: Floats) -> Floats:
    """Propagate over yes-or-no variables, and give each one's belief in yes."""
    return graph.propagate(unary, damping=0.3, max_iterations=60, tolerance=1e-6).beliefs[:, 1]


def marginals(model: Model) -> Floats:
    """Each candidate's probability by belief propagation, which is exact on trees."""
    graph, pairs = FactorGraph(np.full(len(model), 2)), model.supporting_pairs()
    tables = np.ones((pairs.nnz, 2, 2))
    tables[:, 1, 1] = np.exp(pairs.data)
    graph.add_tables(np.column_stack(pairs.coords), tables)
    graph.add_at_most_one(model.exclusions.indptr, model.exclusions.indices)
    unary = np.column_stack([logistic(-model.log_odds), logistic(model.log_odds)])
    return settle(graph, unary)
