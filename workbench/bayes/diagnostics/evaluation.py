"""A finished network on a cohort from elsewhere, and how that cohort differs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.stats import chi2

from workbench.bayes.columns import ColumnMatch, match_columns
from workbench.bayes.columns.cells import PROBLEMS
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.identifiers import repeated_id
from workbench.bayes.columns.observations import measurements, state_weights
from workbench.bayes.columns.sources import WEIGHT, Table, Weights, in_memory, weights_of
from workbench.bayes.diagnostics.baselines import Examples, baseline_answers, inputs_of
from workbench.bayes.diagnostics.held_out import MAJORITY, Validation, group_numbers
from workbench.bayes.inference.prediction import predict
from workbench.bayes.inference.query import query
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.node import is_uniform
from workbench.bayes.model.support import cases_behind
from workbench.bayes.structure.dependence import state_codes
from workbench.core.arguments import Name, checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.progress import Progress, silent

_SHIFT = 0.1
"""The share of the cases that must have moved for a shift to be worth telling."""
_FALSE_ALARMS = 0.01
"""The chance that any column of a cohort that has not shifted passes the test."""
_COMBINATIONS = 256
_HEADER = ["node", "shifted", "distance", "p_value", "state", "expected", "observed", "unfamiliar"]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Validation):
    """A validation on one outside cohort.

    ``shifts`` has a row for each node with a column. ``distance`` is the share of the cases that
    would have to change state to match the network's frequencies, and ``state`` gained the most.
    ``unfamiliar`` is the share of cells beyond the values or the states that the network knows.
    ``absent`` holds the nodes for which the cohort has no values.
    """

    shifts: pd.DataFrame = field(default_factory=pd.DataFrame)
    absent: tuple[str, ...] = ()

    @property
    def shifted(self) -> tuple[str, ...]:
        """The nodes whose distribution differs from the network's, the most changed first."""
        return tuple(self.shifts["node"][self.shifts["shifted"]])

    @property
    def rarest_state(self) -> str:
        """By the network's baseline, so that a cohort rich in cases does not swap the positives."""
        shares = self.chances[MAJORITY][0]
        if len(shares) > 2:  # A state that the cohort lacks has no curve.
            shares = np.where(np.bincount(self.truth, minlength=len(shares)), shares, np.inf)
        return self.target.states[shares.argmin()]

    @property
    def _commonest_share(self) -> float:
        """The cohort's own. ``majority`` is the network's baseline, a weak rival after a shift."""
        return float(np.bincount(self.truth, self.weights).max() / self.cases)

    @property
    def summary(self) -> str:
        shifts = "No column has clearly shifted."
        if self.shifted:
            shifts = f"The distribution of {listing(self.shifted)} has shifted."
        absent = f" The cohort lacks {listing(self.absent)}." if self.absent else ""
        return f"{self._headline('cases of this cohort')} {shifts}{absent}"


@checked
def evaluate(
    network: Network,
    table: Table,
    target: Name | None = None,
    *,
    weights: Weights = None,
    groups: Name | Literal[False] | None = None,
    methods: Sequence[str] = ("virtual",),
    learned_from: Table | None = None,
    fixes: Fixes | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a network as it stands on an outside cohort, and say which columns have shifted.

    Args:
        ``network``: With its tables filled in. Nothing is learned from the cohort.
        ``table``: The cohort, as a DataFrame or the path of a file.
        ``target``: The node to predict; by default the network's.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``groups``: The column whose rows are one patient's, as in ``wb.cross_validate``.
        ``methods``: The evidence methods to compare.
        ``learned_from``: The table that the network was learned from, a row for each case. With
            it, logistic regression and boosting are fitted there and scored beside the network.
        ``fixes``: Corrections to the columns and values, as in ``wb.match_columns``.
        ``progress``: Called with the share that is done and the step at hand.

    Returns a result like that of ``wb.cross_validate``. It also has ``.shifted``, the names of the
    nodes whose distribution differs from the network's, and their figures in ``.shifts``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> ward = pd.DataFrame({"coma": ["yes"] * 40, "cancer": ["yes", "no", "no", "no"] * 10})
    >>> found = wb.evaluate(net, ward, target="cancer")
    >>> found.accuracy, found.shifted
    (0.75, ('coma',))
    """
    if (target := network.target if target is None else target) is None:
        raise WorkbenchError("An evaluation needs a target. Name the node to be predicted.")
    if all(map(is_uniform, network.nodes.values())):
        raise WorkbenchError("The network's tables are not filled in. Learn them first.")
    goal, frame = network.node(target), in_memory(table, weights)
    network = network.replace(target=goal.name)
    match = match_columns(network, frame, fixes)
    replace(match, tallies={n: t for n, t in match.tallies.items() if n == goal.name}).check()
    states, sizes = state_weights(network, frame, fixes), weights_of(frame)
    truth = state_codes(states.get(goal.name, np.zeros((len(frame), 1))))
    if not (tested := truth >= 0).any():
        raise WorkbenchError(
            f"No row of the cohort shows {goal.title}, so no answer can be marked. Match a column "
            "to it, or use wb.score_table for the answers alone."
        )
    grouping = repeated_id(frame) if groups is None else None if groups is False else groups
    beliefs = query(network, targets=list(states))
    expected = {name: np.array([*belief.values()]) for name, belief in beliefs.items()}
    cells = frame.drop(columns=WEIGHT, errors="ignore")
    options = {"samples": _COMBINATIONS, "fixes": fixes}
    answers = {
        method: predict(network, cells, goal.name, method, progress=progress, **options).to_numpy()  # type: ignore[arg-type]
        for method in methods or ["virtual"]
    }
    if learned_from is not None:
        answers |= _baselines(network, goal, in_memory(learned_from), frame, fixes)
    answers[MAJORITY] = np.tile(expected[goal.name], (len(frame), 1))
    failed = {model: np.isnan(own).any(axis=1, keepdims=True) for model, own in answers.items()}
    owners = group_numbers(frame, grouping)
    return Evaluation(
        goal,
        frame.index[tested],
        truth[tested],
        np.zeros(tested.sum(), np.intp),
        {m: np.where(failed[m], answers[MAJORITY], own)[tested] for m, own in answers.items()},
        {model: int(rows[tested].sum()) for model, rows in failed.items()},
        (),
        tuple(str(column) for name, column in match.columns.items() if name != goal.name),
        weights=sizes[tested] if WEIGHT in frame else None,
        groups=None if grouping is None else str(grouping),
        owners=owners[tested],
        shifts=_shifts(match, states, measurements(network, frame, fixes), expected, sizes, owners),
        absent=tuple(
            n for n, node in network.nodes.items() if not (match.observed(n) or node.latent)
        ),
    )


def _baselines(
    network: Network, goal: Node, train: pd.DataFrame, test: pd.DataFrame, fixes: Fixes | None
) -> dict[str, Floats]:
    fixes_there = fixes if set(train) >= set(test) - {WEIGHT} else None
    weights = state_weights(network, train, fixes_there, [goal.name])
    if goal.name not in weights or not weights[goal.name].any():
        raise WorkbenchError(f"No row of 'learned_from' shows {goal.title}.")
    truth, asked = state_codes(weights[goal.name]), inputs_of(network, test, fixes)
    inputs = np.where(np.isnan(asked).all(axis=0), np.nan, inputs_of(network, train, fixes_there))
    examples = Examples(inputs, truth, weights_of(train))
    return dict(baseline_answers(examples, asked, len(goal.states), 0))


def _shifts(
    match: ColumnMatch,
    states: Mapping[str, Floats],
    numbers: Mapping[str, Floats],
    expected: Mapping[str, Floats],
    sizes: Floats,
    owners: np.ndarray,
) -> pd.DataFrame:
    """A chi-squared test of each node, in which the network's own cases are a sample too."""
    network, misfits, rows = match.network, origin.misfits(match.network), []
    behind, independent = cases_behind(network), len(np.unique(owners)) / len(owners)
    for name, weights in states.items():
        node, counts, unread = network.nodes[name], sizes @ weights, match.count(name, *PROBLEMS)
        if not (written := match.observed(name) + unread):
            continue
        own, theirs = expected[name], counts / (counts.sum() or np.nan)
        cases, learned = counts.sum() * independent, np.nansum(behind[name]) or np.inf
        share = cases / (cases + learned)
        pooled = np.maximum(share * theirs + (1 - share) * own, 1e-12)
        statistic = cases * (1 - share) * ((theirs - own) ** 2 / pooled).sum()
        p_value, distance = chi2.sf(statistic, max(len(own) - 1, 1)), abs(theirs - own).sum() / 2
        if node.fuzzy and node.seen:
            beyond = (numbers[name] < node.seen[0]) | (numbers[name] > node.seen[1])
            unread += int((beyond & weights.any(axis=1)).sum())
        # A tuned network's beliefs lie up to so far from the frequencies of its own cases.
        drift = (misfits[name].own * (len(own) - 1)) ** 0.5 / 2 if name in misfits else 0
        moved = distance >= _SHIFT + drift and p_value < _FALSE_ALARMS / len(states)
        strange = unread >= max(5, (_SHIFT + 4 / learned) * written)
        most = int(np.nan_to_num(theirs - own).argmax())
        figures = distance, p_value, node.states[most], own[most], theirs[most], unread / written
        rows.append((name, bool(moved or strange), *figures))
    table = pd.DataFrame(rows, columns=_HEADER)
    return table.sort_values(["shifted", "distance"], ascending=False, ignore_index=True)
