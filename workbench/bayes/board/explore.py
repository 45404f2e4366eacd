"""The board in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import anywidget
import traitlets

from workbench.bayes.board.description import SCRIPT, STYLE, board_data, page_text
from workbench.bayes.board.inputs import finding_from_page, plain_findings
from workbench.bayes.inference.evidence import Evidence, Finding, weights
from workbench.bayes.inference.question import choices_apart, findings_of
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.arguments import Name, checked


def _to_page(findings: Evidence, board: Board) -> list[tuple[str, Any]]:
    return plain_findings(board.network, findings)


def _from_page(pairs: list[tuple[str, Any]], board: Board) -> dict[str, Finding]:
    """A finding that the user has not touched stays the one that Python holds."""
    findings: dict[str, Finding] = {}
    held = board.findings | board.interventions
    for name, sent in pairs:
        if name in held and _to_page({name: held[name]}, board) == [(name, sent)]:
            findings[name] = held[name]
        else:
            findings[name] = finding_from_page(board.network.diagram.get(name), sent, {})
    return findings


class Board(anywidget.AnyWidget):
    """``findings`` and ``interventions`` are as ``wb.query`` takes them, and follow the user."""

    _esm = SCRIPT + page_text("hosts/widget.js")
    _css = STYLE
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
    a new dict to change them. ``.interventions`` are the nodes that were set.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> board = wb.explore(net, {"coma": "yes"})
    >>> round(wb.query(net, board.findings)["cancer"]["yes"], 3)
    0.425
    """
    chosen, others = choices_apart(network, evidence)
    findings = findings_of(network, others)
    for name, finding in findings.items():
        weights(network.nodes[name], finding)
    return Board(network, board_data(network, target, state, scenarios, {}), findings | chosen)
