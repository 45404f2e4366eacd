import numpy as np
import pytest
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

import workbench as wb


def test_pgmpy_computes_with_our_tables_and_gives_them_back():
    cpt = np.random.default_rng(0).dirichlet([1] * 4, (3, 2))
    nodes = [
        wb.Node("a", ["<5", "5+"], cpt=[0.3, 0.7], latent=True),
        wb.Node("b", ["x", "y", "z"], cpt=[0.2, 0.3, 0.5]),
        wb.Node("c", ["p", "q", "r", "s"], ["b", "a"], cpt),
    ]
    net = wb.Network(nodes, name="small")
    model = wb.to_pgmpy(net)
    belief = VariableElimination(model).query(["c"], {"b": "y"}, show_progress=False)
    np.testing.assert_allclose(belief.values, [0.3, 0.7] @ cpt[1])
    assert wb.from_pgmpy(model) == net


def test_a_parents_states_are_matched_by_name():
    model = DiscreteBayesianNetwork([(1, 2)])
    model.add_cpds(TabularCPD(1, 2, [[0.4], [0.6]], state_names={1: ["on", "off"]}))
    with pytest.raises(wb.WorkbenchError, match="2 has no TabularCPD"):
        wb.from_pgmpy(model)
    names = {1: ["off", "on"], 2: [0, 1]}
    model.add_cpds(TabularCPD(2, 2, [[0.1, 0.8], [0.9, 0.2]], [1], [2], state_names=names))
    assert wb.from_pgmpy(model).nodes["2"].cpt.tolist() == [[0.8, 0.2], [0.1, 0.9]]
