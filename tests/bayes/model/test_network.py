import pickle

import numpy as np
import pytest

import workbench as wb
from workbench.core.errors import InvalidNetwork


def test_every_fault_is_listed_at_once():
    nodes = [
        wb.Node("Risk", ["low", "high"], ["Fever"]),
        wb.Node("Fever", ["yes", "no"], ["Risk"], [[0.5, 0.5], [0.5, 0.4]]),
        wb.Node("Rash", ["yes", "yes"], ["Nothing"]),
    ]
    with pytest.raises(InvalidNetwork) as caught:
        wb.Network(nodes)
    assert len(caught.value.faults) == 4
    assert "Fever, given Risk = high, sums to 0.9; add 0.1" in str(caught.value)
    assert "Risk → Fever → Risk" in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_rounded_rows_are_normalised():
    net = wb.Network([wb.Node("a", ["x", "y", "z"], cpt=[0.333] * 3)])
    np.testing.assert_allclose(net.nodes["a"].cpt, 1 / 3, rtol=1e-15)


def test_an_edit_leaves_the_original_alone():
    net = wb.Network([wb.Node("a", ["x", "y"], label="Alpha")])
    edited = net.with_tables({"alpha": [0.1, 0.9]})
    assert net.nodes["a"].cpt.tolist() == [0.5, 0.5]
    assert edited != net
    assert pickle.loads(pickle.dumps(edited)) == edited
    with pytest.raises(ValueError, match="read-only"):
        net.nodes["a"].cpt[0] = 1


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"states": "yes,no"}, "must be a list"),
        ({"cpt": [[0.5, 0.5], [1]]}, "'cpt' must be numbers, in rows of equal length"),
        ({"lable": "A"}, "Did you mean 'label'"),
    ],
)
def test_a_slip_in_a_node_is_named(slip, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.Node("a", **{"states": ["x", "y"], **slip})


def test_what_is_plainly_meant_is_taken():
    node = wb.Node("grade", range(3), "ward", label=None)
    assert (node.states, node.parents, node.title) == (("0", "1", "2"), ("ward",), "grade")
    assert node.index(2) == 2
