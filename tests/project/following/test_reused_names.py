"""A finding does not pass to another node or state that is given a removed one's name."""

import pytest

import workbench as wb
from workbench.bayes import editing
from workbench.project.questions import saved_scenarios

NET = wb.Network([wb.Node(name, ["yes", "no", "unsure"]) for name in ("smoker", "drinker", "ill")])


def project_with(folder, evidence):
    scenarios = [wb.Scenario("Mine", evidence).to_json()]
    return wb.Project.create(folder / "p", parts={"network": NET, "scenarios": scenarios})


@pytest.mark.parametrize("own", [{}, {"drinker": "no"}])
def test_a_node_keeps_only_its_own_finding(tmp_path, own):
    project = project_with(tmp_path, {**own, "smoker": "yes", "ill": "no"})
    project.save(network=editing.remove_node(NET, "smoker"))
    change = project.save(network=editing.rename_node(project.network, "drinker", "smoker"))
    kept = {"smoker": "no"} if own else {}
    assert saved_scenarios(project)["Mine"].evidence == {**kept, "ill": "no"}
    assert "has left the scenario 'Mine'" in change.remarks[0]
    project.undo()
    assert saved_scenarios(project)["Mine"].evidence["smoker"] == "yes"


@pytest.mark.parametrize(("found", "kept"), [("yes", {}), ("unsure", {"ill": "yes"})])
def test_a_state_keeps_only_its_own_finding(tmp_path, found, kept):
    project = project_with(tmp_path, {"ill": found})
    edit = editing.set_states(NET, "ill", ["no", "yes"], was=["no", "unsure"])
    change = project.save(network=edit)
    assert saved_scenarios(project)["Mine"].evidence == kept
    assert bool(change.remarks) == (not kept)
