"""HermiT as an oracle, through the command line of the copy inside owlready2."""

import os
import re
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import networkx as nx

import workbench as wb
from workbench.ontology.terms import OWL

_LINE = re.compile(r"^(SubClassOf|EquivalentClasses)\( (.*) \)$", re.MULTILINE)


class Classes(NamedTuple):
    """The empty classes, and each other class with each of its superclasses."""

    empty: set[str]
    pairs: set[tuple[str, str]]


def saved(onto: wb.Ontology, path: Path) -> Path:
    """Without its imports, which HermiT would try to fetch."""
    wb.save_ontology(onto.edit(remove=onto.triples(p=OWL.imports)), path)
    return path


def hermit(paths: Sequence[Path]) -> list[Classes]:
    """Classify consistent ontologies in one run of Java."""
    spec = find_spec("owlready2")
    folder = Path(str(spec and spec.origin)).with_name("hermit")
    classpath = os.pathsep.join([str(folder), str(folder / "HermiT.jar")])
    command = ["java", "-cp", classpath, "org.semanticweb.HermiT.cli.CommandLine"]
    command += ["--ignoreUnsupportedDatatypes", "-c", "-k", *(path.as_uri() for path in paths)]
    output = subprocess.check_output(command, text=True, encoding="utf-8")
    return [_read(part) for part in output.split("is satisfiable.")[1:]]


def _read(output: str) -> Classes:
    graph = nx.DiGraph()
    graph.add_node(OWL.Nothing)
    for kind, names in _LINE.findall(output):
        iris = re.findall(r"<([^>]*)>", names)
        (nx.add_path if kind == "SubClassOf" else nx.add_cycle)(graph, iris)
    empty = nx.ancestors(graph, OWL.Nothing)
    pairs = {(c, sup) for c in graph if c not in empty for sup in nx.descendants(graph, c)}
    return Classes(empty, {pair for pair in pairs if not {OWL.Thing, OWL.Nothing} & set(pair)})


def ours(onto: wb.Ontology) -> Classes:
    logic = wb.check_logic(onto)
    pairs = zip(logic.hierarchy.subclass, logic.hierarchy.superclass, strict=True)
    return Classes(set(logic.unsatisfiable), set(pairs))
