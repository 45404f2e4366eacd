"""Networks that are suggested and tuned for a target, beside gradient boosting on fifteen tables.

The folds are those of ``uci/peers.csv``, from which the peers' scores are read. Suggestion and
learning run at their defaults inside each fold. Boosting is fitted again only to be timed, on the
first fold of each table, and on columns that are already imputed and one-hot.
"""

import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold

import workbench as wb
from benchmarks.harness import DATA, Row, cpu_seconds

_SMALLEST_CLASS, _CLIP = 10, 1e-6


def run() -> Iterator[Row]:
    found = {}
    with warnings.catch_warnings(action="ignore"):
        paths = sorted((DATA / "uci").glob("*.arff.gz"))
        _fold(*_folds(_table(paths[0]))[0], timed=False)  # Loads the kernels.
        for path in paths:
            folds = _folds(_table(path))
            rows = [_fold(*fold, timed=place == 0) for place, fold in enumerate(folds)]
            found[path.name.removesuffix(".arff.gz")] = pd.DataFrame(rows).mean()
    ours, peers = pd.DataFrame(found).T, pd.read_csv(DATA / "uci" / "peers.csv")
    boosting = peers[peers["model"] == "boosting"].set_index("table")
    for name, own in ours.iterrows():
        figures = (f"{s['log_loss']:.3f}, {s['accuracy']:.3f}" for s in (own, boosting.loc[name]))
        yield Row(f"Log-loss and accuracy, {name}", next(figures), f"boosting {next(figures)}")
    mean, theirs = ours.mean(), boosting[["log_loss", "accuracy"]].mean()
    for job, key, target, met in (
        ("Log-loss", "log_loss", "≤ 0.36", mean["log_loss"] <= 0.36),
        ("Accuracy", "accuracy", "≥ 0.85", mean["accuracy"] >= 0.85),
    ):
        yield Row(f"{job}, mean", f"{mean[key]:.3f}", f"boosting {theirs[key]:.3f}", target, met)
    yield Row("Log-loss with half of the cells blank, mean", f"{mean['half_blank']:.3f}")
    worst = ours["baseline"].max()
    yield Row("Target's baseline from its frequency", f"{worst:.3f}", "", "≤ 0.02", worst <= 0.02)
    yield Row("Worst belief bar from its frequency, mean", f"{mean['bars']:.3f}")
    seconds, boosted = ours["seconds"].sum(), ours["boosting"].sum()
    yield Row(
        "Suggest and learn, all tables",
        f"{seconds:.1f} s ({seconds / boosted:.1f} times as long)",
        f"boosting {boosted:.1f} s",
        "≤ 2 times",
        seconds <= 2 * boosted,
    )


def _table(path: Path) -> pd.DataFrame:
    table = wb.load_table(path)
    classes = table.iloc[:, -1].astype(str)
    table = table[classes.map(classes.value_counts()) >= _SMALLEST_CLASS]
    return table.loc[:, table.nunique() > 1]


def _folds(table: pd.DataFrame) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    splits = StratifiedKFold(5, shuffle=True, random_state=0)
    rows = splits.split(table, table.iloc[:, -1].astype(str))
    return [(table.iloc[train], table.iloc[test]) for train, test in rows]


def _fold(train: pd.DataFrame, test: pd.DataFrame, *, timed: bool) -> dict[str, float]:
    target, began = train.columns[-1], time.process_time()
    net = wb.learn(wb.suggest_network(train, target), train, threads=1).network
    seconds, findings = time.process_time() - began, test.drop(columns=target)
    blanked = findings.mask(np.random.default_rng(0).random(findings.shape) < 0.5)
    loss, accuracy = _scores(net, findings, test[target])
    gaps = _gaps(net, train)
    return {
        "log_loss": loss,
        "accuracy": accuracy,
        "half_blank": _scores(net, blanked, test[target])[0],
        "baseline": gaps[target],
        "bars": max(gaps.values()),
        "seconds": seconds,
        "boosting": _boosting_seconds(train) if timed else np.nan,
    }


def _scores(net: wb.Network, findings: pd.DataFrame, truth: pd.Series) -> tuple[float, float]:
    fixes = {"missing": {name: ["unknown"] for name in net.nodes}}
    chances = wb.predict(net, findings, net.target, fixes=fixes)[net.target]
    classes, found = chances.columns.get_indexer(truth.astype(str)), chances.to_numpy()
    own = found[np.arange(len(found)), classes].clip(_CLIP)
    return -np.log(own).mean(), (found.argmax(axis=1) == classes).mean()


def _gaps(net: wb.Network, table: pd.DataFrame) -> dict[str, float]:
    """For each node with a full column, how far its beliefs lie from that column's frequencies."""
    beliefs, gaps = wb.query(net), {}
    for name, node in net.nodes.items():
        if (column := table[name]).notna().all():
            shares: Any = column.astype(str).value_counts(normalize=True).reindex(node.states)
            if node.fuzzy:
                shares = node.degrees(column.to_numpy(float)).mean(axis=0)
            gaps[name] = np.nan_to_num(abs(np.array([*beliefs[name].values()]) - shares)).max()
    return gaps


def _boosting_seconds(train: pd.DataFrame) -> float:
    findings = pd.get_dummies(train.iloc[:, :-1], dtype=float)
    cells, truth = findings.fillna(findings.median()).to_numpy(), train.iloc[:, -1].astype(str)
    model = HistGradientBoostingClassifier(
        max_iter=100, learning_rate=0.06, max_depth=4, l2_regularization=1
    )
    return cpu_seconds(lambda: model.fit(cells, truth), repeats=1, warm=False)
