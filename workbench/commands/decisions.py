"""The command that says what to do."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import workbench as wb
from workbench.commands.inputs import model_in
from workbench.commands.networks import findings_in
from workbench.commands.terminal import emit, say


def decide(options: Namespace) -> None:
    diagram, _ = model_in(options.model)
    evidence = findings_in(diagram, options.findings)
    jobs: dict[str, Callable[..., Any]] = {"tests": wb.next_tests, "tipping": wb.tipping_points}
    result = jobs.get(options.show, wb.decide)(diagram, evidence, method=options.method)
    say(result.summary)
    emit(result.rules if options.show == "policies" else result.table, options)
