from dataclasses import replace

import workbench as wb
from workbench.project.questions import WhatIf, save_scenario, saved_scenarios

NET = wb.Network([wb.Node("ill", ("yes", "no")), wb.Node("cough", ("yes", "no"), ["ill"])])


def test_each_question_is_a_step_that_says_what_changed(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET})
    changes = {
        "Observe that cough is yes": lambda asked: asked.observe("cough", "yes"),
        "Intervene so that cough is no": lambda asked: asked.force("cough", "no"),
        "Retract cough": lambda asked: asked.force("cough", None),
        "Ask about cough": lambda asked: replace(asked, target="cough"),
    }
    for note, change in changes.items():
        change(WhatIf.of(project, NET)).save(project)
        assert project.undo_note() == note


def test_undo_brings_back_the_findings_that_a_scenario_replaced(tmp_path):
    project = wb.Project.create(tmp_path, parts={"network": NET})
    save_scenario(project, wb.Scenario("Quiet", {"cough": "no"}))
    WhatIf.of(project, NET).observe("cough", "yes").save(project)
    replace(WhatIf.of(project, NET), scenario=saved_scenarios(project)["Quiet"]).save(project)
    assert project.undo().note == "Choose the scenario 'Quiet'"
    assert WhatIf.of(project, NET).evidence == {"cough": "yes"}
