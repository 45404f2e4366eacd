"""How many cases stand behind each row of a network's tables.

The counts are kept in ``Network.origin``, each beside a hash of its row. So they go wherever the
network goes, and a row that somebody changes, by whatever means, has no cases behind it any more.
"""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network, Node

_ROW = np.dtype([("cases", "<f4"), ("mark", "<u4")])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def cases_behind(network: Network) -> dict[str, Floats]:
    """By node, the cases behind each row, in the shape of its parents; NaN for a given row.

    A row that was not learned counts as its node's ``prior_strength``, if it has one.
    """
    stored = origin.counted_rows(network)
    return {
        name: np.where(
            np.isnan(cases := _recorded(node, stored.get(name, ""))),
            node.prior_strength or np.nan,
            cases,
        ).reshape(node.cpt.shape[:-1])
        for name, node in network.nodes.items()
    }


def with_cases(network: Network, cases: Mapping[str, Floats]) -> Network:
    """Note the cases behind these nodes' present rows. NaN marks a row that was given."""
    stored = {n: text for n, text in origin.counted_rows(network).items() if n in network.nodes}
    for name, counts in cases.items():
        rows = np.empty(counts.size, _ROW)
        rows["cases"], rows["mark"] = counts.ravel().round(1), _marks(network.nodes[name].cpt)
        stored[name] = b64encode(rows.tobytes()).decode()
    return origin.with_counted_rows(network, stored)


def carried(before: Network, after: Network, names: Mapping[str, str]) -> Network:
    """``after``, in which rows that an edit only moved or repeated keep their cases.

    ``names`` gives the nodes' new names by their old ones. Copies of a row share its cases.
    """
    if not (stored := origin.counted_rows(before)):
        return after
    kept, moved = {}, {}
    for name in stored.keys() & names.keys() & before.nodes.keys():
        old, new = before.nodes[name], after.nodes[names[name]]
        if np.array_equal(old.cpt, new.cpt):
            kept[new.name] = stored[name]
        elif not np.isnan(cases := _matched(old, _recorded(old, stored[name]), new)).all():
            moved[new.name] = cases
    return with_cases(origin.with_counted_rows(after, kept), moved)


def _matched(old: Node, cases: Floats, new: Node) -> Floats:
    """Rows are told by their numbers, in any order; equal ones get the fewest cases of any."""
    marks = [_marks(np.sort(node.cpt, axis=-1)) for node in (old, new)]
    kinds, numbers = np.unique(np.concatenate(marks), return_inverse=True)
    was, now = numbers[: len(cases)], numbers[len(cases) :]
    fewest = np.full(len(kinds), np.nan)
    np.fmin.at(fewest, was, cases)
    share = np.bincount(was, minlength=len(kinds))[now] / np.bincount(now)[now]
    return fewest[now] * np.minimum(share, 1)


def _recorded(node: Node, text: str) -> Floats:
    rows, size = np.frombuffer(b64decode(text), _ROW), node.cpt.size // len(node.states)
    if len(rows) != size:
        return np.full(size, np.nan)
    return np.where(rows["mark"] == _marks(node.cpt), rows["cases"].astype(float), np.nan)


def _marks(cpt: Floats) -> NDArray[np.uint64]:
    """32 bits for each row, which the rounding of a file's last digits leaves alone."""
    bits = cpt.astype("<f4").view("<u4").reshape(-1, cpt.shape[-1])
    return (bits @ np.full(cpt.shape[-1], _MIXER).cumprod()) >> np.uint64(32)
