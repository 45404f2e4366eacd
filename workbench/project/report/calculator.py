"""A project's calculator: its question, its scenarios and the scores of its network."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.board.calculator import calculator_html
from workbench.bayes.board.description import left_out
from workbench.bayes.diagnostics.validation import Validation, cross_validate
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.learning import learn
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.learning import TO_SCORE, cases_from, project_cases, sources, stale_nodes
from workbench.project.project import Project
from workbench.project.questions import WhatIf, saved_scenarios

_TELLING = 3
"""So many measurements of one case would tell who it is."""
_MOST_ROWS_VALIDATED = 20_000


class Calculator(NamedTuple):
    """The ``page``, and a sentence on each scenario that is not in it."""

    page: str
    omissions: list[str]


def project_calculator(
    project: Project, target: str | None = None, state: str | None = None
) -> Calculator:
    """The findings on the board stay out, and so does a scenario that was saved from a case."""
    if not (network := project.network):
        raise WorkbenchError(f"{project.name} has no network. Design one first.")
    asked = WhatIf.of(project, network)
    if target is None:
        target, state = asked.target, asked.state if state is None else state
    held = [*sources(project, network), *([TO_SCORE] if TO_SCORE in project.parts else [])]
    saved = saved_scenarios(project)
    tables = [cases_from(project, network, source).table for source in held if saved]
    reasons = {
        name: f"The scenario {name!r} is left out. It has the measurements of a real case."
        if any(_is_a_case(scenario, table) for table in tables)
        else left_out(network, scenario)
        for name, scenario in saved.items()
    }
    scenarios = [saved[name] for name, reason in reasons.items() if not reason]
    words = project.name if network.name == "network" else network.name, project.get("about", "")
    page = calculator_html(network, target, state, scenarios, _validation(project, network), *words)
    return Calculator(page, [*filter(None, reasons.values())])


def _is_a_case(scenario: Scenario, table: pd.DataFrame) -> bool:
    numbers = [value for value in scenario.evidence.values() if isinstance(value, int | float)]
    if len(numbers) < _TELLING:
        return False
    shared = np.sum([table.isin([number]).any(axis=1) for number in numbers], axis=0)
    return bool((shared >= max(_TELLING, len(numbers) - 1)).any())


def _validation(project: Project, network: Network) -> Validation | None:
    """That of the Learn page, or else a new one; None unless these cases gave this network."""
    if not (origin.learned_nodes(network) and (cases := project_cases(project))):
        return None
    with suppress(WorkbenchError):
        fit = learn(origin.unlearned(network), cases.table, fixes=cases.fixes, **cases.options)
        if stale_nodes(network, fit.network):
            return None
        inputs = {"network": origin.unlearned(network), "cases": [cases.table, cases.fixes]}
        kept = project.result("cross-validate", **inputs)
        target = kept.value and kept.value.target.name
        settings = [cases.options, target, project.get("learning", {}).get("folds", 10)]
        if current := project.result("cross-validate", **inputs, settings=settings).current:
            return current
        if network.target and len(cases.table) <= _MOST_ROWS_VALIDATED:
            options = {"methods": ["virtual"], "fixes": cases.fixes, **cases.options}
            return cross_validate(network, cases.table, **options)
    return None
