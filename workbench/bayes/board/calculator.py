"""The board as one HTML file, with what the model rests on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import numpy as np
from jinja2 import Template

from workbench.bayes.board.description import SCRIPT, STYLE, board_data, page_text
from workbench.bayes.diagnostics.held_out import Validation
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.bayes.model.support import cases_behind
from workbench.core import files
from workbench.core.arguments import Name, checked
from workbench.core.errors import WorkbenchError, listing


@checked
def save_calculator(
    network: Network,
    path: str | Path,
    *,
    target: Name | None = None,
    state: Name | None = None,
    scenarios: Iterable[Scenario] = (),
    validation: Validation | None = None,
    title: str = "",
    about: str = "",
) -> None:
    """Write a calculator: one HTML file that answers as ``wb.query`` does, offline, in any browser.

    ``network``: with its intervals if it was learned, and its advice if it has a decision.
    ``path``: ends in ``.html``. Opened as ``risk.html#age=61&smoker=yes``, it has those findings.
    ``target``: the node that it asks about; by default the network's target.
    ``state``: the outcome that it shows. Of two, by default the yes, the ill or the rarer.
    ``scenarios``: ``wb.Scenario`` objects to offer. Their findings are written into the file.
    ``validation``: the result of ``wb.cross_validate`` or ``wb.evaluate``. Only its scores go in.
    ``title``: the heading; by default the network's name.
    ``about``: your own words on where the data came from and whom the model is for.

    A network past ``workbench.limits.BOARD_PRODUCTS`` raises ``wb.TooLarge``.

    >>> import workbench as wb
    >>> wb.save_calculator(wb.load_example("cancer").network, "risk.html")
    """
    write_calculator(
        path, calculator_html(network, target, state, scenarios, validation, title, about)
    )


def write_calculator(path: str | Path, page: str) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise WorkbenchError(f"A calculator is a web page, so end {str(path)!r} in '.html'.")
    files.write_bytes(path, page.encode(errors="replace"))


def calculator_html(
    network: Network,
    target: str | None = None,
    state: str | None = None,
    scenarios: Iterable[Scenario] = (),
    validation: Validation | None = None,
    title: str = "",
    about: str = "",
) -> str:
    if validation is not None and validation.target.name not in network.nodes:
        raise WorkbenchError(
            f"The validation is of {validation.target.title}, which {network.name} does not have."
        )
    data = board_data(network, target, state, scenarios)
    asked = network.nodes[data["target"]].title
    return Template(page_text("hosts/calculator.html"), autoescape=True).render(
        title=title or (asked if network.name == "network" else network.name),
        objective=network.objective,
        about=[*filter(None, [about]), *_grounds(network), *_scores(validation)],
        made=date.today().isoformat(),
        data=data,
        style=STYLE,
        script=SCRIPT + page_text("hosts/address.js"),
    )


def _grounds(network: Network) -> Iterator[str]:
    if not (learned := origin.learned_nodes(network)):
        yield "Its probabilities were given, with no record of cases behind them."
        return
    behind = cases_behind(network)
    unaided = [name for name in learned if not network.nodes[name].prior_strength]
    cases = max((np.nansum(behind[name]) for name in unaided), default=0)
    yield f"It was learned from {f'about {cases:,.0f} cases' if cases >= 1 else 'cases'}."
    if given := [node.title for name, node in network.nodes.items() if name not in learned]:
        yield f"The probabilities of {listing(given)} were given, not learned."
    if origin.associations(network):
        yield "Its arrows came from the data, so they show association and not cause."


def _scores(validation: Validation | None) -> Iterator[str]:
    if validation is None:
        yield "No validation came with it, so how well it does on new cases is not known here."
        return
    yield validation.summary
    if np.isfinite(area := validation.table["auc"].iloc[0]):
        yield f"The area under the ROC curve was {area:.2f}, where 0.5 is chance and 1 is perfect."
