"""The command that says how well a network predicts: in folds, or on an outside cohort."""

from argparse import Namespace
from typing import Any

import workbench as wb
from workbench.bayes.columns.sources import in_memory, repeated
from workbench.bayes.diagnostics.evaluation import Evaluation
from workbench.bayes.diagnostics.held_out import Validation
from workbench.commands.inputs import given, model_in, table_in
from workbench.commands.networks import LEARNING, cases_for, remedies_as_options, with_columns
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core.progress import Progress

_DEALING = ("folds", "repeats", *LEARNING)


@remedies_as_options()
def validate(options: Namespace) -> None:
    if options.show == "shifts" and not options.cohort:
        raise wb.WorkbenchError("--show shifts needs --cohort.")
    with progress_bar() as progress:
        result = (_on_cohort if options.cohort else _in_folds)(options, progress)
    if options.show == "figures":
        table = result.figures(options.state, options.threshold)
        state = options.state or result.rarest_state
        say(f"A case is positive if its probability of {state!r} reaches {options.threshold:g}.")
    elif isinstance(result, Evaluation) and options.show == "shifts":
        table = result.shifts
    else:
        table = result.predictions().reset_index()
    say(result.summary)
    emit(table, options)


def _in_folds(options: Namespace, progress: Progress) -> Validation:
    network, onto = model_in(options.model)
    table, settings = cases_for(network, onto, options)
    settings |= given(options, "target", "weights", "groups", "baselines", *_DEALING)
    settings["fixes"] = with_columns(settings.get("fixes", {}), options)
    return wb.cross_validate(network, table, methods=options.method, progress=progress, **settings)


def _on_cohort(options: Namespace, progress: Progress) -> Validation:
    for name in given(options, *_DEALING):
        raise wb.WorkbenchError(
            f"--{name.replace('_', '-')} has no use with --cohort, on which the network is scored "
            "as it stands."
        )
    if options.table and not options.baselines:
        raise wb.WorkbenchError("With --cohort, the table is only for --baselines to learn from.")
    network, onto = model_in(options.model)
    settings: dict[str, Any] = given(options, "target", "weights", "groups")
    if options.baselines:
        table, own = cases_for(network, onto, options)
        settings["learned_from"] = repeated(in_memory(table, options.weights or own.get("weights")))
    cohort, fixes = table_in(options.cohort, options, to_score=True), with_columns({}, options)
    return wb.evaluate(
        network, cohort, methods=options.method, fixes=fixes, progress=progress, **settings
    )
