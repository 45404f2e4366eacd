from dataclasses import replace

import pytest

import workbench as wb
from workbench.bayes.editing import change_node
from workbench.project.questions import WhatIf, save_scenario, saved_scenarios

NET = wb.Network([wb.Node("ill", ("yes", "no")), wb.Node("cough", ("yes", "no"), ["ill"])])


def test_each_question_is_a_step_that_says_what_changed(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET})
    changes = {
        "Observe that cough is yes": lambda asked: asked.observe("cough", "yes"),
        "Intervene so that cough is no": lambda asked: asked.observe("cough", "no", forced=True),
        "Retract cough": lambda asked: asked.observe("cough", None),
        "Ask about cough": lambda asked: replace(asked, target="cough"),
    }
    for note, change in changes.items():
        change(WhatIf.of(project, NET)).save(project)
        assert project.undo_note() == note


def test_a_finding_that_does_not_fit_is_kept_aside_until_it_does(tmp_path):
    curves = [wb.Membership(shape, (4, 6)) for shape in ("leftshoulder", "rightshoulder")]
    sugar = wb.Node("sugar", ("low", "high"), memberships=curves, range=(0, 10))
    net = change_node(NET.with_nodes(sugar), "sugar", range=(0, 12)).network
    project = wb.Project.create(tmp_path, parts={"network": net})
    for finding in (("sugar", 40), ("cough", "yes")):
        WhatIf.of(project, net).observe(*finding).save(project)
    asked = WhatIf.of(project, net)
    assert asked.evidence == {"cough": "yes"}
    with pytest.raises(wb.WorkbenchError, match="sugar = 40"):
        asked.require_fit()
    wider = change_node(net, "sugar", range=(0, 50)).network
    assert WhatIf.of(project, wider).evidence == {"sugar": 40, "cough": "yes"}
    assert asked.observe("sugar", None).entered == asked.scenario


def test_undo_brings_back_the_findings_that_a_scenario_replaced(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET})
    save_scenario(project, wb.Scenario("Quiet", {"cough": "no"}))
    WhatIf.of(project, NET).observe("cough", "yes").save(project)
    replace(WhatIf.of(project, NET), scenario=saved_scenarios(project)["Quiet"]).save(project)
    assert project.undo().note == "Choose the scenario 'Quiet'"
    assert WhatIf.of(project, NET).evidence == {"cough": "yes"}
