"""Cross-validation in which nothing that was fitted from data has seen the rows it is tested on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from workbench.bayes.columns import match_columns
from workbench.bayes.columns.echoes import refuse_echoes
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.identifiers import repeated_id
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.sources import (
    MOST_REPEATS,
    WEIGHT,
    Table,
    Weights,
    in_memory,
    repeated,
    weights_of,
)
from workbench.bayes.diagnostics import scores
from workbench.bayes.inference.evidence import METHODS
from workbench.bayes.inference.prediction import predict_quietly
from workbench.bayes.learning import MAX_ITERATIONS, SMOOTHING, TOLERANCE, learn
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model import origin
from workbench.bayes.model.crisp import crisp_network
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.structure.dependence import Codes, state_codes
from workbench.bayes.structure.refitting import data_cuts, pruned_nodes, refit, with_pruned
from workbench.core import statistics
from workbench.core.arguments import Amount, Between, Count, Name, Numbers, Whole, checked
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.results import Result

CRISP, MAJORITY = "crisp bins", "majority"
_COMBINATIONS = 256


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """Held-out predictions for the rows that have the target, by model.

    A model is an evidence method, ``crisp bins`` or ``majority``; the first is the default
    wherever one can be named. Rows that a model could not score take the majority's answer.
    ``columns`` are those that served as evidence. ``lacking`` are those among which the nodes were
    chosen, but which the table no longer has.
    """

    target: Node
    index: pd.Index
    truth: Codes
    folds: Codes
    chances: Mapping[str, Floats]
    unscored: Mapping[str, int]
    refitted: tuple[str, ...]
    columns: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()
    weights: Floats | None = None
    groups: str | None = None

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = [
            {
                "model": model,
                **scores.scores(self.truth, chances, self.weights),
                "unscored": self.unscored[model],
            }
            for model, chances in self.chances.items()
        ]
        table = pd.DataFrame(rows)
        # The majority ranks no row above another; its shares differ only between folds.
        table.loc[table["model"] == MAJORITY, "auc"] = 0.5
        return table

    @property
    def accuracy(self) -> float:
        return float(self.table["accuracy"].iloc[0])

    @property
    def log_loss(self) -> float:
        return float(self.table["log_loss"].iloc[0])

    @property
    def cases(self) -> float:
        return len(self.truth) if self.weights is None else float(self.weights.sum())

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval for the accuracy (Agresti and Coull)."""
        cases = self.cases + 4
        share = (self.accuracy * self.cases + 2) / cases
        return 1.96 * (share * (1 - share) / cases) ** 0.5

    @property
    def summary(self) -> str:
        majority = self.table["accuracy"].iloc[-1]
        together = f" Rows with the same {self.groups!r} stayed together." * bool(self.groups)
        chosen = (
            f" The figure may be too good: the nodes were chosen from more columns, and the table "
            f"lacks {listing(self.lacking, most=3)}. Pass the whole table."
        )
        return (
            f"On {self.cases:,.0f} cases that it had not seen, the network got "
            f"{self.target.title} right {self.accuracy:.1%} of the time, give or take "
            f"{self.margin * 100:.1f} points. The commonest answer alone gets {majority:.1%}. "
            f"It read {listing(self.columns) or 'no other column'}."
            f"{together}{chosen if self.lacking else ''}"
        )

    @property
    def rarest_state(self) -> str:
        """The state that curves show by default, since it is usually the one to be detected."""
        counts = np.bincount(self.truth, self.weights)
        return self.target.states[np.where(counts > 0, counts, np.inf).argmin()]

    def predictions(self, model: str | None = None) -> pd.DataFrame:
        """Each row's probabilities, indexed by its label, its fold and its true state."""
        truth = np.array(self.target.states)[self.truth]
        levels = [self.index.to_flat_index(), self.folds + 1, truth]
        rows = pd.MultiIndex.from_arrays(levels, names=["row", "fold", "true"])
        return pd.DataFrame(self._of(model), rows, list(self.target.states))

    def confusion(self, model: str | None = None) -> pd.DataFrame:
        return scores.confusion(self.truth, self._of(model), self.target.states, self.weights)

    def roc(self, state: str | None = None) -> pd.DataFrame:
        """Each model's ROC curve for one state against the rest."""
        return self._curves(scores.roc_curve, state)

    def calibration(self, state: str | None = None) -> pd.DataFrame:
        """Each model's predicted probabilities of one state, beside how often it came true."""
        return self._curves(statistics.calibration, state)

    def _curves(self, curve: Any, state: str | None) -> pd.DataFrame:
        place = self.target.index(self.rarest_state if state is None else state)
        curves = {
            model: curve(self.truth == place, chances[:, place], weights=self.weights)
            for model, chances in self.chances.items()
            if model != MAJORITY
        }
        return pd.concat(curves, names=["model"]).reset_index("model").reset_index(drop=True)

    def _of(self, model: str | None) -> Floats:
        if model is not None and model not in self.chances:
            raise UnknownName("model", model, self.chances)
        return self.chances[model or next(iter(self.chances))]


@checked
def cross_validate(
    network: Network,
    table: Table,
    target: str | None = None,
    *,
    weights: Weights = None,
    groups: Name | Literal[False] | None = None,
    folds: Annotated[int, Between(2)] = 10,
    methods: Sequence[str] = tuple(METHODS),
    max_iterations: Count = MAX_ITERATIONS,
    tolerance: Amount = TOLERANCE,
    seed: Whole = 0,
    smoothing: Amount = SMOOTHING,
    restarts: Count | None = None,
    fixed_rows: Mapping[str, Numbers] | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
    progress: Progress = silent,
) -> Validation:
    """Score a network on cases that it has not seen, in stratified folds.

    In each fold, learned tables are forgotten, and the cuts and arcs that ``suggest_network`` chose
    are chosen again, also among the nodes that you removed for having no link to the target. Rows
    without the target are always learned from.

    Args:
        ``network``: Learned or not.
        ``table``: The cases, as a DataFrame or the path of a file.
        ``target``: The node to predict; by default the network's. A fuzzy target's true state is
            the one in which it has the highest degree.
        ``weights``: How many cases each row stands for, as in ``learn``. The cases of a whole
            number are dealt one by one; with fractions, each row stays together.
        ``groups``: The column whose rows stay in one fold if they share a value. By default that
            is one such as ``patient_id``, if its values repeat. False deals each row by itself.
        ``folds``: Into how many parts the cases are dealt.
        ``methods``: The evidence methods to compare; by default all three.
        ``seed``: For the dealing, and for the random starts of learning.
        ``progress``: Called with the share that is done and the step at hand.

    ``max_iterations``, ``tolerance``, ``smoothing``, ``restarts``, ``fixed_rows``, ``fixes`` and
    ``threads`` are those of ``learn``.

    Returns a result whose ``.table`` has the accuracy, log-loss, Brier score and area under the ROC
    curve of each method, of crisp bins and of the commonest answer. It also has ``.accuracy``,
    ``.predictions()``, ``.confusion()``, ``.roc()`` and ``.calibration()``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"rash": ["yes", "no"] * 10, "measles": ["yes", "no"] * 10})
    >>> wb.cross_validate(wb.suggest_network(cases, "measles"), cases, folds=2).accuracy
    1.0
    """
    if (target := network.target if target is None else target) is None:
        raise WorkbenchError("Cross-validation needs a target. Name the node to be predicted.")
    goal, frame = network.node(target), _as_cases(in_memory(table, weights), folds)
    network = with_pruned(network.replace(target=goal.name), frame)
    methods = methods or ["virtual"]
    for unknown in set(methods) - set(METHODS):
        raise UnknownName("evidence method", unknown, METHODS)
    (match := match_columns(network, frame, fixes)).check()
    refuse_echoes(network, frame, [goal.name], fixes)
    states, sizes = state_weights(network, frame, fixes), weights_of(frame)
    truth = state_codes(states.get(goal.name, np.zeros((len(frame), 1))))
    grouping = repeated_id(frame) if groups is None else None if groups is False else groups
    fold_of = _deal(goal, truth, _owners(frame, grouping), folds, seed)
    folds = int(fold_of.max()) + 1
    graded = any((column.max(axis=1) % 1).any() for n, column in states.items() if n != goal.name)
    fit = partial(
        learn,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
        smoothing=smoothing,
        restarts=restarts,
        fixed_rows=fixed_rows,
        fixes=fixes,
        threads=threads,
    )
    chances: dict[str, Floats] = {}
    unscored: dict[str, int] = {}
    for fold in range(folds):
        progress(fold / folds, f"Fold {fold + 1} of {folds}")
        held = fold_of == fold
        train, test = frame[~held], frame[held]
        known = ~held & (truth >= 0)
        counts = np.bincount(truth[known], sizes[known], len(goal.states)) + 0.5
        shares = counts / counts.sum()
        answers = _answers(
            refit(network, train, fixes), partial(fit, table=train), test, methods, graded, fixes
        )
        for model, answer in [*answers, (MAJORITY, np.tile(shares, (len(test), 1)))]:
            failed = np.isnan(answer).any(axis=1, keepdims=True)
            whole = chances.setdefault(model, np.empty((len(frame), len(shares))))
            whole[held] = np.where(failed, shares, answer)
            unscored[model] = unscored.get(model, 0) + int(failed.sum())
    tested = truth >= 0
    recipe = origin.recipe(network)
    parts = {"tables": True, "cuts": data_cuts(network), "arcs": recipe and recipe.nodes}
    return Validation(
        goal,
        frame.index[tested],
        truth[tested],
        fold_of[tested],
        {model: whole[tested] for model, whole in chances.items()},
        unscored,
        tuple(part for part, fitted in parts.items() if fitted),
        tuple(str(column) for name, column in match.columns.items() if name != goal.name),
        tuple(
            name for name in pruned_nodes(network) if name not in map(str.strip, map(str, frame))
        ),
        sizes[tested] if WEIGHT in frame else None,
        None if grouping is None else str(grouping),
    )


def _as_cases(frame: pd.DataFrame, folds: int) -> pd.DataFrame:
    """Counted rows as single cases or, if those are too many, as a share for each fold."""
    if WEIGHT not in frame or (counts := weights_of(frame)).size == 0 or (counts % 1).any():
        return frame
    if counts.sum() <= MOST_REPEATS:
        return repeated(frame)
    pieces = np.minimum(counts, folds).astype(int)
    rows = np.repeat(np.arange(len(frame)), pieces)
    return frame.iloc[rows].assign(**{WEIGHT: (counts / pieces)[rows]})


def _owners(frame: pd.DataFrame, groups: Hashable | None) -> Codes:
    """A number for each row, shared by those of one group."""
    own = np.arange(len(frame))
    if groups is None:
        return own
    if groups not in frame:
        raise UnknownName("column", groups, map(str, frame))
    codes = pd.factorize(frame[groups])[0]
    return np.where(codes < 0, own + len(frame), codes)


def _deal(target: Node, truth: Codes, owners: Codes, folds: int, seed: int) -> Codes:
    """Each row's fold, or -1 if it has no target. Each class is shuffled and dealt like cards."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(truth >= 0))
    if len(np.unique(truth[rows])) < 2:
        raise WorkbenchError(
            f"The cases must show {target.title} in at least two of its states, and they show "
            f"{'one' if len(rows) else 'none'}. Match a column to it, or choose another target."
        )
    fold_of = np.full(len(truth), -1)
    rows = rows[np.argsort(truth[rows], kind="stable")]
    fold_of[rows] = pd.factorize(owners[rows])[0] % folds
    if not fold_of.max():
        raise WorkbenchError("All the cases are in one group, so none can be held out.")
    return fold_of


def _answers(
    network: Network,
    fit: Callable[[Network], Fit],
    test: pd.DataFrame,
    methods: Sequence[str],
    graded: bool,
    fixes: Fixes | None,
) -> Iterator[tuple[str, Floats]]:
    """Each model's probabilities for the test rows. Unless cells are ``graded``, methods agree."""

    def answer(net: Network, method: str) -> Floats:
        found = predict_quietly(net, test, net.target, method, samples=_COMBINATIONS, fixes=fixes)
        return found.to_numpy()

    fitted = fit(network).from_cases_alone
    first = answer(fitted, methods[0])
    fuzzy = any(node.fuzzy for node in network.nodes.values())
    for method in methods:
        differs = (graded or fuzzy) and method != methods[0]
        yield method, answer(fitted, method) if differs else first
    yield (
        CRISP,
        answer(fit(crisp_network(network)).from_cases_alone, methods[0]) if fuzzy else first,
    )
