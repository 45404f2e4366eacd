"""The report's section on what to do."""

from collections.abc import Iterator

import pandas as pd

from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.decisions.plan import decide
from workbench.bayes.decisions.tipping import tipping_points
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project
from workbench.project.questions import saved_scenarios

_ROWS = 40


def decision(project: Project) -> Iterator[object]:
    if (net := project.network) is None or not net.decision_nodes:
        return
    plan = decide(net)
    yield f"Before any finding. {plan.summary}"
    if actions := actions_of(net):
        yield f"What each action costs{f', in {actions.unit}' if actions.unit else ''}:"
        columns = [f"if {state}" for state in actions.node.states]
        costs = pd.DataFrame(actions.costs + 0, list(actions.decision.states), columns)
        yield costs.map("{:g}".format).reset_index(names="action")
        yield (tipping := tipping_points(net)).summary
        yield tipping.figure()
    else:
        yield plan.rules[plan.rules["probability"] > 0][:_ROWS]
    for name, scenario in saved_scenarios(project).items():
        if not scenario.interventions:
            try:
                yield f"{name}. {decide(net, scenario.evidence, method=scenario.method).advice}"
            except WorkbenchError as error:
                yield f"{name}. It has no advice. {error}"
