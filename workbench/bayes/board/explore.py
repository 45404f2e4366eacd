"""The board in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import anywidget
import traitlets

from workbench.bayes.board.description import BOARD, board_data, page_text, plain_findings
from workbench.bayes.inference.evidence import Evidence, Finding
from workbench.bayes.inference.question import findings_of
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.arguments import Name, checked
from workbench.core.errors import WorkbenchError


def _to_page(findings: Evidence, board: Board) -> list[tuple[str, Any]]:
    """What the network refuses goes as text, so that the page refuses it too and says why."""
    pairs = []
    for name, finding in findings.items():
        try:
            pairs += plain_findings(board.network, {name: finding})
        except WorkbenchError:
            pairs.append((str(name), str(finding)))
    return pairs


def _from_page(pairs: list[tuple[str, Any]], board: Board) -> dict[str, Finding]:
    """A finding in words comes back as its weights, unless it is the one that Python holds."""
    findings: dict[str, Finding] = {}
    held = board.findings | board.interventions
    for name, finding in pairs:
        if name in held and _to_page({name: held[name]}, board) == [(name, finding)]:
            finding = held[name]
        elif isinstance(finding, dict):
            finding = dict(zip(board.network.nodes[name].states, finding["weights"], strict=True))
        findings[name] = finding
    return findings


class Board(anywidget.AnyWidget):
    """``findings`` and ``interventions`` are as ``wb.query`` takes them, and follow the user."""

    _esm = page_text(*BOARD, "widget.js")
    _css = page_text("board.css")
    _board_data = traitlets.Dict().tag(sync=True)
    findings = traitlets.Dict().tag(sync=True, to_json=_to_page, from_json=_from_page)
    interventions = traitlets.Dict().tag(sync=True, to_json=_to_page, from_json=_from_page)

    def __init__(self, network: Network, data: dict[str, Any], findings: Evidence) -> None:
        self.network = network
        super().__init__(_board_data=data, findings=findings)

    def __repr__(self) -> str:
        return f"<Board: {self.network.summary}>"


@checked
def explore(
    network: Network,
    evidence: Evidence | None = None,
    *,
    target: Name | None = None,
    state: Name | None = None,
    scenarios: Iterable[Scenario] = (),
) -> Board:
    """The calculator's board as a notebook widget. It answers in the browser, as you drag.

    ``network``, ``target``, ``state`` and ``scenarios`` are as in ``wb.save_calculator``.
    ``evidence``: the findings with which it opens, as in ``wb.query``.

    Returns a widget. Its ``.findings`` are those on the board now, ready for ``wb.query``; assign
    a new dict to change them. ``.interventions`` are those of a scenario that was chosen.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> board = wb.explore(net, {"coma": "yes"})
    >>> round(wb.query(net, board.findings)["cancer"]["yes"], 3)
    0.425
    """
    plain_findings(network, evidence)
    data = board_data(network, target, state, scenarios)
    return Board(network, data, findings_of(network, evidence))
