"""The commands that work on a network: learn, query and predict."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.bayes import editing
from workbench.bayes.columns.encoding import UnmatchedColumns
from workbench.bayes.model.network import member
from workbench.commands.inputs import NETWORKS, given, model_in, table_in
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core import files

LEARNING = ("objective", "max_iterations", "tolerance", "smoothing", "restarts", "seed")
_SUGGESTING = (
    *("codebook", "population", "id", "individuals", "structure"),
    *("require", "forbid", "likely", "tier", "not_measured"),
)


@contextmanager
def remedies_as_options() -> Iterator[None]:
    """Say what to type on the command line, where the library would name its keywords."""
    try:
        yield
    except UnmatchedColumns as error:
        ways = "Use --read COLUMN=NODE, or --ignore COLUMN."
        raise wb.WorkbenchError(f"{error.cause} {ways}") from error
    except wb.NotCausal as error:
        raise wb.WorkbenchError(f"{error.cause} --causal vouches for every arc.") from error
    except wb.WorkbenchError as error:
        if error.remedies:
            raise wb.WorkbenchError(error.cause) from error
        raise


def save_model(network: wb.Network, onto: wb.Ontology | None, path: str) -> None:
    """A network file, or an ontology with the network inside, as the ending says."""
    if files.suffix(path) in NETWORKS:
        say(*wb.save_network(network, path))
    else:
        base = wb.Ontology.from_triples([]) if onto is None else onto
        wb.save_ontology(wb.embed_network(base, network), path)


@remedies_as_options()
def learn(options: Namespace) -> None:
    settings: dict[str, Any] = {}
    if options.suggest:
        from workbench.commands.suggesting import suggested

        network, onto, table = suggested(options)
    elif idle := [name for name in _SUGGESTING if getattr(options, name)]:
        raise wb.WorkbenchError(f"--{idle[0].replace('_', '-')} needs --suggest.")
    else:
        network, onto = model_in(options.model)
        table, settings = cases_for(network, onto, options)
    settings |= given(options, "weights", *LEARNING)
    settings["fixes"] = with_columns(settings.get("fixes", {}), options)
    with progress_bar() as progress:
        fit = wb.learn(network, table, progress=progress, **settings)
    save_model(fit.network, onto, options.save)
    say(fit.match.summary, fit.summary)
    emit(fit.history, options)


@remedies_as_options()
def query(options: Namespace) -> None:
    network, _ = model_in(options.model)
    if options.causal:
        network = editing.mark_causal(network).network
    evidence, forced = (findings_in(network, texts) for texts in (options.findings, options.do))
    beliefs = wb.query(
        network,
        evidence,
        options.target,
        options.method,
        interventions=forced,
        approximate=options.approximate,
    )
    say(beliefs.label)
    emit(beliefs.table, options)


@remedies_as_options()
def predict(options: Namespace) -> None:
    network, onto = model_in(options.model)
    table, settings = cases_for(network, onto, options, to_score=True)
    with progress_bar() as progress:
        scores = wb.score_table(
            network,
            table,
            options.target or network.target,
            options.method,
            approximate=options.approximate,
            fixes=with_columns(settings.get("fixes", {}), options),
            progress=progress,
        )
    say(scores.summary)
    emit(scores.table, options)


def with_columns(fixes: dict[str, Any], options: Namespace) -> dict[str, Any]:
    """The fixes, with what ``--read`` and ``--ignore`` say about columns."""
    columns = {**fixes.get("columns", {}), **dict.fromkeys(options.ignore)}
    for text in options.read:
        column, equals, node = text.rpartition("=")
        if not equals:
            raise wb.WorkbenchError(f"{text!r} names no node. Write it as column=node.")
        columns[column] = node
    return {**fixes, "columns": columns} if columns else fixes


def cases_for(
    network: wb.Network, onto: wb.Ontology | None, options: Namespace, *, to_score: bool = False
) -> tuple[Any, dict[str, Any]]:
    """The table given, a project's cases with its settings, or an ontology's individuals."""
    if options.table:
        return table_in(options.table, options, to_score=to_score), {}
    if Path(options.model).is_dir() and (cases := wb.project_cases(wb.Project(options.model))):
        return cases.table, {"fixes": cases.fixes, **cases.options}
    if onto is None or not len(table := wb.case_table(onto, network)):
        raise wb.WorkbenchError(f"{options.model} holds no cases. Name a table after it.")
    return table, {}


def findings_in(network: wb.Network, texts: list[str]) -> dict[str, Any]:
    """Read ``node=state``, ``node=number``, ``node!=state`` and ``node=a:0.7,b:0.3``."""
    findings: dict[str, Any] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise wb.WorkbenchError(f"{text!r} is not a finding. Write it as node=state.")
        node = member(network, name.removesuffix("!"))
        if node.name in findings:
            raise wb.WorkbenchError(f"{node.title} has two findings; keep one.")
        listed = [value] if value in node.states else value.split(",")
        if name.endswith("!"):
            findings[node.name] = wb.Not(*listed)
        elif ":" in value and value not in node.states:
            findings[node.name] = dict(map(_weight, listed))
        else:
            findings[node.name] = value
    return findings


def _weight(text: str) -> tuple[str, float]:
    state, _, weight = text.rpartition(":")
    try:
        return state, float(weight)
    except ValueError:
        raise wb.WorkbenchError(f"{text!r} is not a weight. Write it as state:0.7.") from None
