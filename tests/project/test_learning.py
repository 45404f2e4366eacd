import pandas as pd

import workbench as wb
from workbench.bayes import editing
from workbench.project.learning import TABLE, with_fix, with_zeros, zero_columns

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
    net = editing.rename_state(NET, "smoker", "often", "heavy")
    project.save(network=net)
    net = editing.rename_node(net, "smoker", "tobacco").network
    project.save(network=net)
    for _ in range(2):
        assert counts(project) == [3, 1]
        project.undo("network")
    assert counts(project) == [3, 1]


def test_a_project_without_a_table_or_bound_nodes_has_no_cases(tmp_path):
    assert wb.project_cases(wb.Project.create(tmp_path, parts={"network": NET})) is None


def test_a_new_state_does_not_inherit_the_rows_of_a_deleted_one(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET, "table": CASES})
    edit = editing.set_states(NET, "smoker", ["often", "rarely"], was=["often", None])
    for given in (edit, edit.network):
        project.save(network=given)
        cases = wb.project_cases(project)
        match = wb.match_columns(project.network, cases.table, cases.fixes)
        assert set(match.problems["value"]) == {"daily", "never"}
        project.undo()


def test_states_that_swap_names_keep_their_rows(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET, "table": CASES.drop(1)})
    project.save(
        network=editing.set_states(NET, "smoker", ["never", "often"], was=["often", "never"])
    )
    assert counts(project) == [2, 1]


def test_fixes_wait_for_their_table_and_follow_a_renaming_meanwhile(tmp_path):
    learning = with_fix({}, TABLE, "values", {"smoker": {"daily": "often"}})
    parts = {"network": NET, "table": CASES, "learning": learning}
    project = wb.Project.create(tmp_path, parts=parts)
    assert "Set aside" in project.save(table=CASES[::-1][:3]).remarks[0]
    assert not any(wb.project_cases(project).fixes.values())
    project.save(network=editing.rename_state(NET, "smoker", "often", "heavy"))
    project.save(network=editing.rename_node(project.network, "smoker", "tobacco"))
    project = wb.Project(tmp_path)
    project.save(table=CASES.copy())
    assert counts(project) == [3, 1]


def test_zero_means_missing_until_that_is_cleared(tmp_path):
    net, table = wb.Network([wb.Node("n", ("0", "1"))]), pd.DataFrame({"n": [0, 0, 1]})
    project = wb.Project.create(tmp_path, parts={"network": net, "table": table})
    project.save(learning=with_zeros(project, ["n"]))
    project.save(network=editing.rename_node(net, "n", "births"))
    cases = wb.project_cases(project)
    match = wb.match_columns(project.network, cases.table, cases.fixes)
    assert (zero_columns(project), match.observed("births")) == (["n"], 1)
    project.save(learning=with_zeros(project, []))
    assert (zero_columns(project), counts(project)) == ([], [2, 1])
