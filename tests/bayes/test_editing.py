from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from benchmarks.inputs.networks import sample
from tests.bayes.brute_force import joint, ramps, random_network
from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bayes.model.node import is_uniform
from workbench.bayes.table_editing import noisy_or, rebalance, type_into

YES_NO = ("yes", "no")
NET = wb.Network(
    [
        wb.Node("risk", ("low", "mid", "high"), cpt=[0.5, 0.3, 0.2]),
        wb.Node("ill", YES_NO, ("risk",), [[0.1, 0.9], [0.4, 0.6], [0.8, 0.2]]),
        wb.Node("test", YES_NO, ("ill",), [[0.9, 0.1], [0.2, 0.8]]),
    ],
    target="ill",
)


@pytest.mark.parametrize("seed", range(5))
def test_new_arcs_keep_the_distribution_and_can_be_taken_back(seed):
    net = random_network(seed)
    pairs = [(a, b) for a in net.nodes for b in net.nodes]
    full = editing.extend(net, arcs=pairs).network
    assert len(full.arcs) == 21
    assert np.allclose(joint(full), joint(net))
    for arc in set(full.arcs) - set(net.arcs):
        edit = editing.remove_arc(full, *arc)
        assert edit.reset == ()
        full = edit.network
    assert full == net


def test_a_cycle_is_refused_with_its_path():
    with pytest.raises(wb.WorkbenchError, match="test → risk → ill → test"):
        editing.add_arc(NET, "test", "risk")


def test_only_tables_that_depended_on_a_removed_node_are_reset():
    edit = editing.remove_node(NET, "ill")
    assert (edit.reset, edit.network.target) == (("test",), None)
    assert edit.summary == "Removed 'ill'. Reset the table of 'test'."
    assert edit.network.nodes["risk"].cpt.tolist() == [0.5, 0.3, 0.2]


def test_a_reversed_arc_resets_the_old_child_alone():
    edit = editing.reverse_arc(NET, "ill", "test")
    assert edit.reset == ("test",)
    assert edit.network.nodes["ill"].parents == ("risk", "test")


def test_renaming_keeps_every_table():
    net = editing.rename_node(NET, "ill", "sick").network
    net = editing.rename_state(net, "sick", "yes", "present").network
    assert (net.target, net.nodes["test"].parents) == ("sick", ("sick",))
    assert np.array_equal(joint(net), joint(NET))
    with pytest.raises(wb.WorkbenchError, match="Another node is called 'test'"):
        editing.rename_node(NET, "ill", "test")


def test_removing_a_state_conditions_on_the_others():
    edit = editing.remove_state(NET, "risk", "mid")
    expected = joint(NET)[[0, 2]]
    assert np.allclose(joint(edit.network), expected / expected.sum())
    assert (edit.reset, edit.adjusted) == ((), ("risk",))


def test_a_new_state_keeps_the_old_rows_of_children():
    edit = editing.add_state(NET, "risk", "extreme")
    assert np.allclose(edit.network.nodes["risk"].cpt, [0.375, 0.225, 0.15, 0.25])
    assert edit.network.nodes["ill"].cpt[:, 0].tolist() == [0.1, 0.4, 0.8, 0.5]
    assert edit.adjusted == ("risk", "ill")


def test_a_binding_follows_its_states():
    binding = wb.Binding("subclasses", "Risk", values=("L", "M", "H"))
    net = editing.change_node(NET, "risk", binding=binding).network
    edited = editing.set_states(net, "risk", ["high", "low"]).network
    assert edited.nodes["risk"].binding.values == ("H", "L")
    with pytest.raises(wb.WorkbenchError, match="unbind"):
        editing.add_state(net, "risk", "extreme")


def test_moved_memberships_reset_learned_tables_but_not_an_experts():
    net = NET.with_nodes(replace(NET.nodes["risk"], memberships=ramps(3)))
    moved = (wb.Membership("leftshoulder", (0.5, 1)), *ramps(3)[1:])
    states = net.nodes["risk"].states
    assert editing.set_states(net, "risk", states, moved).reset == ()
    learned = wb.learn(net, sample(net, 100)).network
    assert editing.set_states(learned, "risk", states, moved).reset == ("risk", "ill")


def test_an_experts_prior_survives_learning_and_edits():
    net = editing.change_node(NET, "test", prior_strength=20).network
    learned = wb.learn(net, sample(NET, 50)).network
    edited = editing.add_arc(learned, "risk", "test").network
    edited = editing.rename_node(edited, "test", "scan").network
    assert origin.learned_nodes(edited) == ("risk", "ill", "scan")
    before = origin.unlearned(edited).nodes
    assert np.allclose(before["scan"].cpt[:, 1], NET.nodes["test"].cpt)
    assert is_uniform(before["ill"])


def test_a_learned_table_stays_learned_until_every_row_is_retyped():
    learned = wb.learn(NET, sample(NET, 50)).network
    one_row = [learned.nodes["test"].cpt[0], [0.25, 0.75]]
    assert "test" in origin.learned_nodes(editing.set_table(learned, "test", one_row).network)
    both = editing.set_table(learned, "test", [[0.75, 0.25], [0.25, 0.75]])
    assert "test" not in origin.learned_nodes(both.network)


def test_rebalancing_keeps_locked_cells_and_the_ratios_of_the_rest():
    rng = np.random.default_rng(0)
    table, locked = rng.random((50, 5)) / 5, rng.random((50, 5)) < 0.5
    locked[:, :2] = False
    balanced = rebalance(table, locked)
    assert np.allclose(balanced.sum(axis=1), 1)
    assert np.array_equal(balanced[locked], table[locked])
    assert np.allclose(balanced[:, 0] / balanced[:, 1], table[:, 0] / table[:, 1])
    assert rebalance([0.4, 0, 0], [True, False, False]).tolist() == [0.4, 0.3, 0.3]
    with pytest.raises(wb.WorkbenchError, match=r"row 2 sum to 1\.2"):
        rebalance([[0.1, 0.1, 0.8], [0.6, 0.6, 0]], [True, True, False])


def test_earlier_cells_give_way_when_there_is_no_room():
    assert np.allclose(
        type_into(np.array([0.6, 0.2, 0.2]), {(0, 1): 0.8}, False, [1, 0, 0])[0], [0.15, 0.8, 0.05]
    )


def test_noisy_or_gives_the_textbook_fever_table():
    """Russell and Norvig's example, in which the causes are inhibited .6, .2 and .1 of the time."""
    causes = {"cold": {"yes": 0.4}, "flu": {"yes": 0.8}, "malaria": {"yes": 0.9}}
    net = wb.Network([*(wb.Node(c, YES_NO) for c in causes), wb.Node("fever", YES_NO, causes)])
    no_fever = [0.012, 0.12, 0.06, 0.6, 0.02, 0.2, 0.1, 1]
    assert np.allclose(noisy_or(net, "fever", causes)[..., 1].ravel(), no_fever)
    assert np.allclose(noisy_or(net, "fever", causes, present="no")[..., 0].ravel(), no_fever)
    with pytest.raises(wb.WorkbenchError, match="from 0 to 1"):
        noisy_or(net, "fever", {"flu": {"yes": 80}})
