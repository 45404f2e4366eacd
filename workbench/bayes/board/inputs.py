"""What each node takes as a finding, worked out ahead so that the page only looks it up."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise, product
from typing import Any

import numpy as np

from workbench.bayes.inference.evidence import (
    Finding,
    Not,
    Term,
    describe,
    settled,
    value_domain,
    value_span,
    weights,
)
from workbench.bayes.model.network import Network, Node, member
from workbench.bayes.model.node import CHANCE
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.defuzzification import defuzzify
from workbench.fuzzy.membership import Membership, Modifier
from workbench.tables.cells import MISSING_WORDS, cleaned, number_text

Hedges = Mapping[str, Modifier]

_OTHER_SPELLINGS = ("yes", "no", "true", "false", "y", "n", "t", "f", *map(str, range(11)))
_SAME, _NOTHING = 1e-9, 1e-12


def node_input(node: Node, hedges: Hedges | None) -> dict[str, Any]:
    """``spellings`` has what other texts mean: a state, a number, weights, or None for nothing.

    With ``hedges``, even none, a fuzzy node also has ``terms``: its findings in words.
    """
    found: dict[str, Any] = {
        "name": node.name,
        "title": node.title,
        "comment": node.comment,
        "unit": node.unit,
        "states": node.states,
        "parents": node.parents,
        "latent": node.latent,
        "decision": node.kind != CHANCE,
        "spellings": _spellings(node),
    }
    if not node.fuzzy:
        return found
    each_state = np.eye(len(node.states))
    return found | {
        "centres": defuzzify(node.memberships, each_state, value_domain(node)).tolist(),
        "terms": [] if hedges is None else _terms(node, hedges),
        "curves": [curve_points(membership) for membership in node.memberships],
        "plausible": [
            end if math.isfinite(end) else None for end in node.plausible or (math.inf,) * 2
        ],
        "slider": _slider(node),
    }


def plain_findings(network: Network, evidence: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Pairs, since a node may have any name and a script's objects may not.

    What the network refuses goes too, so that the page refuses it in turn and says why.
    """
    pairs: list[tuple[str, Any]] = []
    for name, finding in evidence.items():
        try:
            node = member(network, name)
            if (meant := settled(node, finding)) is not None:
                pairs.append((node.name, _plain(node, meant)))
        except WorkbenchError:
            pairs.append((str(name), _refused(network.nodes.get(name), finding)))
    return pairs


def finding_from_page(node: Node | None, sent: Any, hedges: Hedges) -> Finding:
    """The reverse, for one finding. What the ``node`` would refuse stays as it was entered."""
    if node is None:
        return sent
    match sent:
        case {"way": "words", "state": state, "hedge": hedge} if not hedge or hedge in hedges:
            return Term(state, hedges.get(hedge), hedge)
        case {"way": "not", "weights": shares}:
            return Not(*(s for s, kept in zip(node.states, shares, strict=False) if not kept))
        case {"weights": shares}:
            return dict(zip(node.states, map(float, shares), strict=False))
    with suppress(WorkbenchError):
        return settled(node, sent)
    return sent


def _plain(node: Node, finding: Finding) -> str | float | dict[str, Any]:
    """A state or a number as it is. Any other kind becomes its weights, with words for them."""
    shares = weights(node, finding).tolist()
    if isinstance(finding, str | float):
        return finding
    found = {"words": describe(node, finding).removeprefix(f"{node.title} is "), "weights": shares}
    if isinstance(finding, Term) and isinstance(finding.state, str):
        return found | {"way": "words", "state": finding.state, "hedge": finding.hedge}
    return found | {"way": "not" if isinstance(finding, Not) else "weights"}


def _refused(node: Node | None, finding: Any) -> Any:
    if isinstance(finding, int | float) and math.isfinite(finding):
        return finding if node and node.fuzzy else str(finding)
    if node and isinstance(finding, Not) and {*finding.states} == {*node.states}:
        return {"words": "none of its states", "weights": [0] * len(node.states), "way": "not"}
    if node and isinstance(finding, dict) and finding == dict.fromkeys(node.states, 0):
        return {"words": "none of its states", "weights": [0] * len(node.states), "way": "weights"}
    return str(finding)


def _terms(node: Node, hedges: Hedges) -> list[Any]:
    terms = []
    for state, hedge in product(node.states, ("", *hedges)):
        with suppress(WorkbenchError):
            terms.append(_plain(node, Term(state, hedges.get(hedge), hedge)))
    return terms


def curve_points(membership: Membership) -> list[list[float]]:
    """Each bend, with the degree just before it, at it and just after it.

    The curve is straight between bends and level beyond them.
    """
    bends = sorted(set(membership.bends))
    outside = membership([bends[0] - 1 - abs(bends[0]), bends[-1] + 1 + abs(bends[-1])])
    before, after = [outside[0]], []
    for start, stop in pairwise(bends):
        first, second = membership([start + (stop - start) / 3, stop - (stop - start) / 3])
        after.append(2 * first - second)
        before.append(2 * second - first)
    degrees = np.array([before, membership(bends), [*after, outside[1]]])
    degrees = np.where(abs(degrees - degrees[1]) < _SAME, degrees[1], degrees)
    degrees[degrees < _NOTHING] = 0
    return np.vstack([bends, degrees]).T.tolist()


def _spellings(node: Node) -> list[tuple[str, Any]]:
    keys = dict.fromkeys(map(cleaned, (*node.states, *_OTHER_SPELLINGS, *sorted(MISSING_WORDS))))
    found: list[tuple[str, Any]] = []
    for key in keys:
        text = number_text(key) if isinstance(key, float) else key
        with suppress(WorkbenchError):
            meaning = settled(node, text)
            if isinstance(meaning, dict):
                found.append((text, {"words": text, "weights": list(meaning.values())}))
            elif not (isinstance(meaning, float) and isinstance(key, float)):
                found.append((text, meaning))
    return found


def _slider(node: Node) -> tuple[float, float, float]:
    """Low, high and step. The ends are round, since the data's own would be somebody's values."""
    low, high = node.seen if node.seen and node.seen[0] < node.seen[1] else value_span(node)
    if not 0 < high - low < 1e100:
        finite = [k for each in node.memberships for k in each.knots if abs(k) < 1e100] or [0.0]
        margin = (max(finite) - min(finite)) / 4 or 1.0
        low, high = min(finite) - margin, max(finite) + margin
    digits = 1 - math.floor(math.log10(high - low))
    scale, (least, most) = 10.0**digits, node.plausible or (-math.inf, math.inf)
    low, high = math.floor(low * scale + _SAME) / scale, math.ceil(high * scale - _SAME) / scale
    return max(round(low, digits), least), min(round(high, digits), most), 10.0 ** -(digits + 1)
