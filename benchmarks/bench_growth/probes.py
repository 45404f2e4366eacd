"""Which jobs are timed on which shapes."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import workbench as wb
from benchmarks.bench_growth import shapes
from benchmarks.bench_growth.shapes import cases, findings
from workbench.bayes import editing
from workbench.project.reviews import Review

Jobs = dict[str, Callable[[Any], object]]


class Probe(NamedTuple):
    """Jobs for the inputs that ``make`` gives for ``size`` and for ten times that.

    It is not ``linear`` if the entailments or the results themselves grow faster than the input.
    """

    shape: str
    make: Callable[[int], Any]
    size: int
    jobs: Jobs
    linear: bool = True


def _file(name: str) -> Path:
    return Path(tempfile.mkdtemp()) / name


def _round_trips(save: Any, load: Any, suffixes: str) -> Jobs:
    def trip(suffix: str) -> Callable[[Any], object]:
        return lambda subject: (save(subject, path := _file(f"x{suffix}")), load(path))

    return {f"save and load {suffix}": trip(suffix) for suffix in suffixes.split()}


def _project(**parts: Any) -> wb.Project:
    return wb.Project.create(_file("project"), parts=parts)


def _steps(count: int) -> None:
    project = _project(about="")
    for step in range(count):
        project.save("Write", about=str(step))
    while project.undo_note():
        project.undo()
    wb.Project(project.folder)


def _scenarios(count: int) -> list[wb.Scenario]:
    return [wb.Scenario(f"case {i}", {f"n{1 + i % 9}": "s0"}) for i in range(count)]


def _verdicts(count: int) -> None:
    review = Review(_project(ontology=shapes.hub(30)), "facts", ["name"])
    rows = pd.DataFrame({"name": [f"http://example.org/a#v{i}" for i in range(count)]})
    link, first = "http://example.org/a#p0", "http://example.org/a#i0"
    review.decide(rows, "accepted", lambda row: [(row["name"], link, first)])
    review.apply()
    review.decide(rows, None)


_ONTOLOGY: Jobs = {
    **_round_trips(wb.save_ontology, wb.load_ontology, ".ttl .owl .ofn .obo"),
    "instances": lambda onto: wb.Reasoner(onto).instances("Top and not Ill"),
    "explain": lambda onto: str(wb.Reasoner(onto).explain("i9", "Top")),
    "check_logic": wb.check_logic,
    "make_fuzzy": lambda onto: wb.make_fuzzy(onto, "age"),
    "candidate_nodes": lambda onto: wb.candidate_nodes(onto, "Top", target="Ill"),
    "suggest_network": lambda onto: wb.suggest_network(onto, target="Ill", population="Top"),
    "check_ontology": wb.check_ontology,
    "learn_axioms": wb.learn_axioms,
    "learn_class": lambda onto: wb.learn_class(onto, "Ill", folds=0),
}
_TABLE: Jobs = {
    **_round_trips(wb.save_table, wb.load_table, ".csv .xlsx"),
    "ontology_from_table": lambda table: wb.ontology_from_table(table, target="y"),
    "suggest_network": lambda table: wb.suggest_network(table, target="y"),
    "structure search": wb.suggest_network,
}
_LEARNING: Jobs = {
    "learn": lambda given: wb.learn(*given),
    "cross_validate": lambda given: wb.cross_validate(*given, folds=2),
    "diagnose": lambda given: wb.diagnose(wb.learn(*given, objective="likelihood"), given[1]),
    "score_table": lambda given: wb.score_table(*given),
    "arc_confidence": lambda given: wb.arc_confidence(*given, resamples=3),
}
_COSTS = {"act": {"s0": 1, "s1": 1}, "wait": {"s0": 3, "s1": 0}}
_NETWORK: Jobs = {
    **_round_trips(wb.save_network, wb.load_network, ".bif .xdsl .net .dne"),
    "embed and extract": lambda net: wb.extract_network(wb.embed_network(shapes.hub(3), net)),
    "as prob:": lambda net: wb.extract_network(
        wb.embed_network(shapes.hub(3), net, vocabulary="prob")
    ),
    "rename_node": lambda net: editing.rename_node(net, "n0", "first"),
    "query": lambda net: wb.query(net, findings(net)),
    "answer": lambda net: wb.answer(net, findings(net), "n0"),
    "contributions": lambda net: wb.contributions(net, findings(net), "n0"),
    "tornado": lambda net: wb.tornado(net, findings(net), "n0"),
    "next_observations": lambda net: wb.next_observations(net, findings(net), "n0"),
    "most_probable_explanation": lambda net: wb.most_probable_explanation(net, findings(net)),
    "decide": lambda net: wb.decide(wb.set_actions(net, _COSTS), findings(net)),
    "next_tests": lambda net: wb.next_tests(wb.set_actions(net, _COSTS)),
    "EM": lambda net: wb.learn(net, cases(net), max_iterations=5),
    "draw_network": lambda net: wb.draw_network(net).save(_file("x.svg")),
    "save_calculator": lambda net: wb.save_calculator(net, _file("x.html")),
    "save_report": lambda net: wb.save_report(_project(network=net), _file("x.html")),
}
_GAPS: Jobs = {
    "check_completeness": lambda context: wb.check_completeness(context).summary,
    "lattice": wb.lattice,
}
_CONTEXT: Jobs = {
    **_GAPS,
    "implications": wb.implications,
    "near_implications": wb.near_implications,
    "Exploration": lambda context: wb.Exploration(context).next_question(),
}
_MATCH: Jobs = {"match": lambda pair: wb.match(*pair)}
_TEN = shapes.node_star(10)
_MANY: Jobs = {
    "compare_scenarios": lambda n: wb.compare_scenarios(_TEN, _scenarios(n), "n0"),
    "verdicts": lambda n: _verdicts(n * 10),
    "undo steps": _steps,
    "taxonomy_network": lambda n: wb.taxonomy_network(shapes.class_tree(n), {"C1 | Top": 0.2}),
}

PROBES = [
    Probe("siblings", shapes.siblings, 300, _ONTOLOGY),
    Probe("chained classes", shapes.subclass_chain, 30, _ONTOLOGY, linear=False),
    Probe("friends of a hub", shapes.hub, 500, _ONTOLOGY),
    Probe("chained individuals", shapes.link_chain, 200, _ONTOLOGY),
    Probe("properties", shapes.properties, 30, _ONTOLOGY),
    Probe("chained nodes", shapes.node_chain, 120, _NETWORK),
    Probe("children of a node", shapes.node_star, 120, _NETWORK),
    Probe("states", shapes.states, 300, _NETWORK),
    Probe("columns", shapes.columns, 50, _TABLE),
    Probe("rows", shapes.rows, 2000, _TABLE),
    Probe("fuzzy columns", shapes.suggested(shapes.columns), 50, _LEARNING),
    Probe("fuzzy rows", shapes.suggested(shapes.rows), 2000, _LEARNING),
    Probe("objects", shapes.objects, 100_000, _CONTEXT),
    Probe("attributes", shapes.attributes, 100, _GAPS),
    Probe("paired siblings", shapes.both(shapes.siblings), 200, _MATCH),
    Probe("chained pairs", shapes.both(shapes.subclass_chain), 60, _MATCH, linear=False),
    Probe("repeats", int, 40, _MANY),
]
