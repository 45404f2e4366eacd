"""Compile the kernels of inference, suggestion and learning."""

import numpy as np
import pandas as pd

from workbench.bayes.inference.prediction import predict
from workbench.bayes.inference.query import query
from workbench.bayes.learning import learn
from workbench.bayes.model.network import Network, Node
from workbench.bayes.structure.discovery import discover
from workbench.bayes.structure.suggestion import review_table


def warm_up() -> None:
    network = Network([Node("a", ("x", "y")), Node("b", ("x", "y"), ("a",))])
    evidence = {"b": {"x": 0.7, "y": 0.3}}
    query(network, evidence)
    query(network, evidence, method="distribution")
    query(network, evidence, approximate=True)
    table = pd.DataFrame({"b": ["x", "y", None] * 4})
    predict(network, table, "a")
    learn(network, table, max_iterations=1, restarts=1)
    discover({"a": np.eye(2), "b": np.eye(2)})
    cases = pd.DataFrame({"x": range(40), "b": ["x", "y"] * 20, "a": ["x"] * 20 + ["y"] * 20})
    learn(review_table(cases, "a").network, cases)
