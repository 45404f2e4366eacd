import pandas as pd

import workbench as wb
from workbench.bayes import editing
from workbench.project.learning import TABLE, with_fix
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.project.renaming import after_renaming

NET = wb.Network([wb.Node("smoker", ("often", "never"))])
CASES = pd.DataFrame({"smoker": ["often", "daily", "never", "often"]})


def counts(project):
    cases = wb.project_cases(project)
    (found,) = wb.learn(project.network, cases.table, fixes=cases.fixes).counts.values()
    return found.tolist()


def test_a_renamed_node_and_state_keep_their_cases_also_after_undo(tmp_path):
    learning = with_fix({}, TABLE, "values", {"smoker": {"daily": "often"}})
    project = wb.Project.create(
        tmp_path, parts={"network": NET, "table": CASES, "learning": learning}
    )
    assert counts(project) == [3, 1]
    net = editing.rename_state(NET, "smoker", "often", "heavy").network
    project.save(network=net, **after_renaming(project, "smoker", net))
    net = editing.rename_node(net, "smoker", "tobacco").network
    project.save(network=net, **after_renaming(project, "smoker", net))
    for _ in range(2):
        assert counts(project) == [3, 1]
        project.undo("network")
    assert counts(project) == [3, 1]


def test_a_project_without_a_table_or_bound_nodes_has_no_cases(tmp_path):
    assert wb.project_cases(wb.Project.create(tmp_path, parts={"network": NET})) is None


def test_scenarios_follow_a_renaming(tmp_path):
    stored = wb.Scenario("s", {"smoker": {"often": 0.7}}).to_json()
    project = wb.Project.create(
        tmp_path, parts={"network": NET, "scenarios": [stored], "what_if": stored}
    )
    net = editing.rename_state(NET, "smoker", "often", "heavy").network
    net = editing.rename_node(net, "smoker", "tobacco").network
    project.save(network=net, **after_renaming(project, "smoker", net))
    assert saved_scenarios(project)["s"].evidence == {"tobacco": {"heavy": 0.7}}
    assert WhatIf.of(project, net).evidence == {"tobacco": {"heavy": 0.7}}
