"""What the report says. A section yields sentences, tables, figures and drawings in order."""

import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version

import pandas as pd

from workbench.bayes.analysis.answer import answer
from workbench.bayes.analysis.comparison import compare_scenarios
from workbench.bayes.decisions.plan import decide
from workbench.bayes.diagnostics.checks import diagnose
from workbench.bayes.diagnostics.validation import cross_validate
from workbench.bayes.inference.causes import acted_on
from workbench.bayes.inference.evidence import describe
from workbench.bayes.inference.query import Beliefs, query
from workbench.bayes.learning import learn
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node, draw_network
from workbench.bayes.validation_plots import plot_calibration
from workbench.core.errors import WorkbenchError, listing
from workbench.core.words import counted
from workbench.drawing.shapes import percent
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.fuzzy.plots import plot_memberships
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.project.learning import project_cases, stale_nodes
from workbench.project.project import Project
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.project.report import curation
from workbench.project.report.decisions import decision
from workbench.reasoning.full.soundness import check_logic

Blocks = Iterator[object]

SEED = 0
PAPER = 680, 940  # The pixels that a drawing has on a printed page.
_READABLE = 0.75
_ROWS, _CURVES = 15, 12
_LIBRARIES = ("pfo-workbench", "numpy", "scipy", "numba", "pandas", "scikit-learn", "pyoxigraph")


@dataclass(frozen=True)
class Heading:
    text: str


def objective(project: Project) -> Blocks:
    net = project.network
    yield from filter(None, [net and net.objective, project.get("about")])
    if net and net.target:
        asked = WhatIf.of(project, net)
        state = asked.state if asked.target == net.target else None
        yield answer(net, None, net.target, state, approximate=asked.approximate).summary


def ontology(project: Project) -> Blocks:
    if (onto := project.ontology) is None:
        return
    found = entities(onto)
    yield (
        f"{onto.name} has {counted(len(found.classes), 'class')}, "
        f"{counted(len(found.object_properties) + len(found.data_properties), 'property')}, "
        f"{counted(len(found.individuals), 'individual')} and "
        f"{counted(len(fuzzy_datatypes(onto)), 'fuzzy datatype')}, in {len(onto):,} triples."
    )
    if len(onto.problems):
        yield f"Things in its files that were skipped or repaired: {len(onto.problems):,}."
        yield onto.problems[:_ROWS]


def soundness(project: Project) -> Blocks:
    if (onto := project.ontology) is None:
        return
    logic = check_logic(onto)
    yield from filter(None, [logic.summary, logic.meaning])
    if len(logic.findings):
        yield logic.findings[:_ROWS]
    for group in logic.equivalences[:_ROWS]:
        yield f"{listing(label(onto, iri) for iri in group)} turn out to have the same members."
    if len(logic.unused):
        yield f"Axioms that this verdict leaves out: {len(logic.unused):,}."
        yield logic.unused[:_ROWS]


def _picture(net: Network, beliefs: Beliefs) -> Blocks:
    """Bars that would be too small to read go into a table instead."""
    drawing = draw_network(net, beliefs).fitted(*PAPER)
    with_bars = drawing.scale(*PAPER) >= _READABLE
    yield (
        "An arrow leads from a variable to one that depends on it. "
        f"The {'bars give' if with_bars else 'table gives'} each state's probability before any "
        f"finding. {beliefs.label}"
    )
    yield drawing if with_bars else drawing.titles_only()
    if not with_bars:
        rows = [
            (node.title, " · ".join(f"{own} {percent(beliefs[name][own])}" for own in node.states))
            for name, node in net.nodes.items()
        ]
        yield pd.DataFrame(rows, columns=["variable", "before any finding"])


def network(project: Project) -> Blocks:
    if not (net := project.network):
        return
    asked = decide(net).followed if acted_on(net) else net
    onto, beliefs = project.ontology, query(asked, approximate=WhatIf.of(project, net).approximate)
    if asked is not net:
        yield "The probabilities are those that hold if the best options are taken."
    yield from _picture(net, beliefs)
    rows = [(n.title, _stands_for(onto, n), n.unit, n.comment) for n in net.nodes.values()]
    table = pd.DataFrame(rows, columns=["variable", "in the ontology", "unit", "meaning"])
    if (described := table.loc[:, table.ne("").any()]).shape[1] > 1:
        yield described
    if fuzzy := [node for node in net.nodes.values() if node.fuzzy][:_CURVES]:
        yield Heading("What the fuzzy states mean")
        yield "A measured value belongs to each state to a degree between 0 and 1."
        yield [
            plot_memberships(
                dict(zip(n.states, n.memberships, strict=True)), quantity=n.title, height=190
            )
            for n in fuzzy
        ]


def diagnostics(project: Project) -> Blocks:
    if not (net := project.network):
        return
    if not origin.learned_nodes(net) or not (cases := project_cases(project)):
        yield "The tables were not learned from cases in this project, so there is no fit to check."
        return
    options = {"seed": SEED, **cases.options}
    fit = learn(origin.unlearned(net), cases.table, fixes=cases.fixes, **options)
    if stale := stale_nodes(net, fit.network):
        yield (
            f"Out of date: learning from the project's cases now gives other tables for "
            f"{listing(stale)}. The checks are of that new fit."
        )
    checks = diagnose(fit, cases.table, fixes=cases.fixes)
    yield f"{fit.summary} {checks.summary}"
    yield checks.table.assign(attention=checks.table["attention"].map({True: "yes", False: ""}))
    if net.target:
        yield Heading("On cases that it has not seen")
        scores = cross_validate(net, cases.table, methods=["virtual"], fixes=cases.fixes, **options)
        yield from (scores.summary, scores.table, plot_calibration(scores.calibration()))


def scenarios(project: Project) -> Blocks:
    saved = list(saved_scenarios(project).values())
    if not (net := project.network) or not saved:
        return
    asked = WhatIf.of(project, net)
    yield compare_scenarios(net, saved, asked.target, approximate=asked.approximate).figure()
    for scenario in saved:
        yield from filter(None, [Heading(scenario.name), scenario.comment])
        options = {
            **asked.options,
            "method": scenario.method,
            "interventions": scenario.interventions,
        }
        try:
            given = [describe(net.node(n), f) for n, f in scenario.evidence.items()]
            given += [f"set: {describe(net.node(n), f)}" for n, f in scenario.interventions.items()]
            yield f"Findings ({scenario.method} evidence): {'; '.join(given) or 'none'}."
            yield answer(net, scenario.evidence, asked.target, asked.state, **options).summary
        except WorkbenchError as error:
            yield f"It has no answer. {error}"


def provenance(project: Project) -> Blocks:
    options = {"seed": SEED, **project.get("learning", {}).get("options", {})}
    yield "Export the project, import it with these versions and run “workbench report” on it."
    rows = [("Python", platform.python_version()), *((name, version(name)) for name in _LIBRARIES)]
    rows += [(f"learning: {name}", str(value)) for name, value in options.items()]
    rows += [("completeness: seed", str(SEED))]
    rows += [(f"fingerprint: {part}", project.version(part)) for part in project.parts]
    yield pd.DataFrame(rows, columns=["item", "value"])


SECTIONS: dict[str, Callable[[Project], Blocks]] = {
    "Objective": objective,
    "Ontology": ontology,
    "Whether the ontology is sound": soundness,
    "Network": network,
    "What to do": decision,
    "How far to trust it": diagnostics,
    "Scenarios": scenarios,
    "What the ontology may be missing": curation.completeness,
    "What the expert was asked": curation.exploration,
    "Matches with the second ontology": curation.matching,
    "Reviewed axioms": curation.axioms,
    "To repeat this": provenance,
}


def _stands_for(onto: Ontology | None, node: Node) -> str:
    if not (onto and node.binding):
        return ""
    from workbench.bridge.binding.features import feature_of

    return feature_of(node).title(onto)
