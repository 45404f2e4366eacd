"""What each node takes as a finding, worked out ahead so that the page only looks it up."""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.bayes.inference.evidence import (
    Finding,
    describe,
    settled,
    value_domain,
    value_span,
    weights,
)
from workbench.bayes.model.network import Node
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.defuzzification import defuzzify
from workbench.fuzzy.membership import Membership
from workbench.tables.cells import MISSING_WORDS, cleaned, number_text

_OTHER_SPELLINGS = ("yes", "no", "true", "false", "y", "n", "t", "f", *map(str, range(11)))
_SAME, _NOTHING = 1e-9, 1e-12


def node_input(node: Node, asked_about: bool) -> dict[str, Any]:
    """``spellings`` has what other texts mean: a state, a number, weights, or None for nothing."""
    found: dict[str, Any] = {
        "name": node.name,
        "title": node.title,
        "comment": node.comment,
        "unit": node.unit,
        "states": node.states,
        "parents": node.parents,
        "latent": node.latent,
        "spellings": _spellings(node),
    }
    if not node.fuzzy:
        return found
    if asked_about:
        each_state = np.eye(len(node.states))
        found["centres"] = defuzzify(node.memberships, each_state, value_domain(node)).tolist()
    return found | {
        "curves": [curve_points(membership) for membership in node.memberships],
        "plausible": [
            end if math.isfinite(end) else None for end in node.plausible or (math.inf,) * 2
        ],
        "slider": _slider(node),
    }


def plain_finding(node: Node, finding: Finding) -> str | float | dict[str, Any]:
    """A state or a number as it is. Any other kind becomes its weights, with words for them."""
    if isinstance(finding := settled(node, finding), str | float):
        weights(node, finding)
        return finding
    words = describe(node, finding).removeprefix(f"{node.title} is ")
    return {"words": words, "weights": weights(node, finding).tolist()}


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
