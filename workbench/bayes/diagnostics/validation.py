"""Cross-validation in which nothing that was fitted from data has seen the rows it is tested on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Annotated, Literal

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
from workbench.bayes.diagnostics.baselines import Examples, baseline_answers, inputs_of
from workbench.bayes.diagnostics.held_out import CRISP, MAJORITY, Validation, group_numbers
from workbench.bayes.inference.evidence import METHODS
from workbench.bayes.inference.prediction import predict_quietly
from workbench.bayes.learning import Objective, learn
from workbench.bayes.learning.fit import Fit, as_learned
from workbench.bayes.model import origin
from workbench.bayes.model.crisp import crisp_network
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.structure.dependence import Codes, state_codes
from workbench.bayes.structure.picking import Picker
from workbench.bayes.structure.refitting import data_cuts, pruned_nodes, with_pruned
from workbench.core.arguments import Amount, Between, Count, Name, Numbers, Whole, checked
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.progress import Progress, silent

_COMBINATIONS = 256


@checked
def cross_validate(
    network: Fit | Network,
    table: Table,
    target: str | None = None,
    *,
    weights: Weights = None,
    groups: Name | Literal[False] | None = None,
    folds: Annotated[int, Between(2)] = 10,
    repeats: Count = 1,
    methods: Sequence[str] = tuple(METHODS),
    baselines: bool = False,
    objective: Objective | None = None,
    max_iterations: Count | None = None,
    tolerance: Amount | None = None,
    seed: Whole | None = None,
    smoothing: Amount | None = None,
    restarts: Count | None = None,
    fixed_rows: Mapping[str, Numbers] | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
    progress: Progress = silent,
) -> Validation:
    """Score a network on cases that it has not seen, in stratified folds.

    In each fold, learned tables are forgotten, and the aggregates, cuts and arcs that
    ``suggest_network`` chose are chosen again, also among the nodes that you removed for having no
    link to the target. Rows without the target are always learned from.

    Args:
        ``network``: Learned or not; or the result of ``learn``, whose weights and other settings
            then hold unless you give others.
        ``table``: The cases, as a DataFrame or the path of a file.
        ``target``: The node to predict; by default the network's. A fuzzy target's true state is
            the one in which it has the highest degree.
        ``weights``: How many cases each row stands for, as in ``learn``. The cases of a whole
            number are dealt one by one; with fractions, each row stays together.
        ``groups``: The column whose rows stay in one fold if they share a value. By default that
            is one such as ``patient_id``, if its values repeat. False deals each row by itself.
        ``folds``: Into how many parts the cases are dealt.
        ``repeats``: How often to deal them afresh. The figures are over all the deals.
        ``baselines``: Also fit logistic regression and gradient boosting, in the same folds.
        ``methods``: The evidence methods to compare; by default all three.
        ``seed``: For the dealing, and for the random starts of learning.
        ``progress``: Called with the share that is done and the step at hand.

    ``max_iterations``, ``tolerance``, ``smoothing``, ``restarts``, ``fixed_rows``, ``fixes``,
    ``objective`` and ``threads`` are those of ``learn``.

    Returns a result whose ``.table`` has the accuracy, log-loss, Brier score, area under the ROC
    curve and calibration slope of each method, of crisp bins and of the commonest answer.
    ``.figures(state, threshold)`` adds sensitivity and specificity, and an interval for each.
    It also has ``.accuracy``, ``.predictions()``, ``.confusion()``, ``.roc()`` and
    ``.calibration()``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"rash": ["yes", "no"] * 10, "measles": ["yes", "no"] * 10})
    >>> wb.cross_validate(wb.suggest_network(cases, "measles"), cases, folds=2).accuracy
    1.0
    """
    network, settings = as_learned(
        network,
        weights=weights,
        objective=objective,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
        smoothing=smoothing,
        restarts=restarts,
        fixed_rows=fixed_rows,
        fixes=fixes,
    )
    weights, seed = settings.pop("weights", None), int(settings.get("seed", 0))
    fixed_rows, fixes = settings.get("fixed_rows"), settings.get("fixes")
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
    owners = group_numbers(frame, grouping)
    deals = np.array([_deal(goal, truth, owners, folds, seed + turn) for turn in range(repeats)])
    folds = int(deals.max()) + 1
    picker = Picker(network, frame, _named_in(fixes, fixed_rows))
    graded = any((column.max(axis=1) % 1).any() for n, column in states.items() if n != goal.name)
    graded = graded or picker.pool is not None
    fit = partial(learn, threads=threads, **settings)
    chances: dict[str, Floats] = {}
    unscored: dict[str, int] = {}
    for done, (turn, fold) in enumerate(np.ndindex(repeats, folds)):
        progress(done / folds / repeats, f"Fold {done + 1} of {folds * repeats}")
        held = deals[turn] == fold
        refitted, cases = picker.refit(frame, ~held, fixes)
        train, test = cases[~held], cases[held]
        known = ~held & (truth >= 0)
        counts = np.bincount(truth[known], sizes[known], len(goal.states)) + 0.5
        shares = counts / counts.sum()
        answers = _answers(refitted, partial(fit, table=train), test, methods, graded, fixes)
        if baselines:
            examples = Examples(inputs_of(refitted, cases, fixes), truth, sizes)
            rivals = baseline_answers(
                examples.take(~held), examples.inputs[held], len(shares), seed
            )
            answers = chain(answers, rivals)
        for model, answer in [*answers, (MAJORITY, np.tile(shares, (len(test), 1)))]:
            failed = np.isnan(answer).any(axis=1, keepdims=True)
            whole = chances.setdefault(model, np.empty((*deals.shape, len(shares))))
            whole[turn, held] = np.where(failed, shares, answer)
            unscored[model] = unscored.get(model, 0) + int(failed.sum())
    turns, tested = np.nonzero(deals >= 0)
    recipe = origin.recipe(network)
    parts = {"tables": True, "cuts": data_cuts(network), "arcs": recipe and recipe.nodes}
    parts["aggregates"] = picker.pool is not None
    return Validation(
        goal,
        frame.index[tested],
        truth[tested],
        deals[turns, tested] + turns * folds,
        {model: whole[turns, tested] for model, whole in chances.items()},
        unscored,
        tuple(part for part, fitted in parts.items() if fitted),
        tuple(str(column) for name, column in match.columns.items() if name != goal.name),
        tuple(
            name for name in pruned_nodes(network) if name not in map(str.strip, map(str, frame))
        ),
        sizes[tested] / repeats if WEIGHT in frame or repeats > 1 else None,
        None if grouping is None else str(grouping),
        owners[tested],
        repeats,
    )


def _named_in(fixes: Fixes | None, fixed_rows: Mapping[str, Numbers] | None) -> set[str]:
    """The nodes for which the user has settings."""
    by_kind = {
        kind: {*fix.values()} if kind == "columns" else {*fix}
        for kind, fix in (fixes or {}).items()
    }
    return set(fixed_rows or ()).union(*by_kind.values())


def _as_cases(frame: pd.DataFrame, folds: int) -> pd.DataFrame:
    """Counted rows as single cases or, if those are too many, as a share for each fold."""
    if WEIGHT not in frame or (counts := weights_of(frame)).size == 0 or (counts % 1).any():
        return frame
    if counts.sum() <= MOST_REPEATS:
        return repeated(frame)
    pieces = np.minimum(counts, folds).astype(int)
    rows = np.repeat(np.arange(len(frame)), pieces)
    return frame.iloc[rows].assign(**{WEIGHT: (counts / pieces)[rows]})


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
