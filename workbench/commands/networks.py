"""The commands that work on a network: learn, query and predict."""

from __future__ import annotations

import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.commands.inputs import NETWORKS, given, model_in, table_in
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core import files


def save_model(network: wb.Network, onto: wb.Ontology | None, path: str) -> None:
    """A network file, or an ontology with the network inside, as the ending says."""
    if files.suffix(path) in NETWORKS:
        say(*wb.save_network(network, path))
    else:
        base = wb.Ontology.from_triples([]) if onto is None else onto
        wb.save_ontology(wb.embed_network(base, network), path)


def learn(options: Namespace) -> None:
    settings: dict[str, Any] = {}
    if options.suggest:
        table = table_in(options.model, options)
        suggestion = wb.review_table(table, target=options.suggest)
        say(suggestion.summary)
        network, onto = suggestion.network, None
    else:
        network, onto = model_in(options.model)
        table, settings = _cases(network, onto, options)
    settings |= given(options, "max_iterations", "tolerance", "smoothing", "restarts", "seed")
    with progress_bar() as progress:
        fit = wb.learn(network, table, progress=progress, **settings)
    save_model(fit.network, onto, options.save)
    say(fit.match.summary, fit.summary)
    emit(fit.history, options)


def query(options: Namespace) -> None:
    network, _ = model_in(options.model)
    evidence, forced = (_findings(network, texts) for texts in (options.findings, options.do))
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


def predict(options: Namespace) -> None:
    network, onto = model_in(options.model)
    table, settings = _cases(network, onto, options)
    with progress_bar() as progress, warnings.catch_warnings(record=True) as remarks:
        scores = wb.predict(
            network,
            table,
            options.target or network.target,
            options.method,
            approximate=options.approximate,
            fixes=settings.get("fixes"),
            progress=progress,
        )
    say(scores.attrs.get("label", ""), *(str(remark.message) for remark in remarks))
    emit(scores, options)


def _cases(
    network: wb.Network, onto: wb.Ontology | None, options: Namespace
) -> tuple[Any, dict[str, Any]]:
    """The table given, a project's cases with its settings, or an ontology's individuals."""
    if options.table:
        return table_in(options.table, options), {}
    if Path(options.model).is_dir() and (cases := wb.project_cases(wb.Project(options.model))):
        return cases.table, {"fixes": cases.fixes, **cases.options}
    if onto is None:
        raise wb.WorkbenchError(f"{options.model} holds no cases. Name a table after it.")
    return wb.case_table(onto, network), {}


def _findings(network: wb.Network, texts: list[str]) -> dict[str, Any]:
    """Read ``node=state``, ``node=number``, ``node!=state`` and ``node=a:0.7,b:0.3``."""
    findings: dict[str, Any] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise wb.WorkbenchError(f"{text!r} is not a finding. Write it as node=state.")
        node = network.node(name.removesuffix("!"))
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
