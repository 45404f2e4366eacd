"""Wide, deep and skewed inputs of any size."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

import workbench as wb
from workbench.core.files import named_bytes
from workbench.ontology.terms import STANDARD_PREFIXES

_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def _ontology(lines: Iterable[str], base: str = "http://example.org/a#") -> wb.Ontology:
    head = [f"@prefix {name}: <{iri}> ." for name, iri in {"": base, **STANDARD_PREFIXES}.items()]
    return wb.load_ontology(named_bytes("made.ttl", "\n".join([*head, *lines]).encode()))


def _class(number: int, parent: str) -> str:
    label = " ".join(map("".join, np.random.default_rng(number).choice(_SYLLABLES, (2, 3))))
    return (
        f':C{number} a owl:Class; rdfs:label "{label}"; rdfs:subClassOf :{parent}. '
        f":i{number} a :C{number}{', :Ill' * (number % 3 == 0)}; :age {number * 7 % 90}."
    )


def siblings(count: int, base: str = "http://example.org/a#") -> wb.Ontology:
    """Disjoint classes under one, with an individual each."""
    members = " ".join(f":C{i}" for i in range(count))
    apart = f"[] a owl:AllDisjointClasses; owl:members ({members})."
    return _ontology([*(_class(i, "Top") for i in range(count)), apart], base)


def subclass_chain(count: int, base: str = "http://example.org/a#") -> wb.Ontology:
    """Each class is under the one before, so what follows grows with the square."""
    return _ontology((_class(i, f"C{i - 1}" if i else "Top") for i in range(count)), base)


def class_tree(count: int, base: str = "http://example.org/a#") -> wb.Ontology:
    return _ontology((_class(i, f"C{i // 8 - 1}" if i > 7 else "Top") for i in range(count)), base)


def _people(count: int) -> list[str]:
    return [f":i{i} a :Top{', :Ill' * (i % 3 == 0)}; :age {i * 7 % 90}." for i in range(count)]


def hub(count: int) -> wb.Ontology:
    """Everybody knows one individual, who knows everybody."""
    links = (f":i{i} :p0 :i0, :i{(i * 7 + 1) % count}. :i0 :p0 :i{i}." for i in range(count))
    return _ontology([":p0 a owl:ObjectProperty.", *_people(count), *links])


def link_chain(count: int) -> wb.Ontology:
    """Illness passes along a chain, one link in each round of reasoning."""
    rule = "[ a owl:Restriction; owl:onProperty :p0; owl:someValuesFrom :Exposed ]"
    links = (f":i{i} :p0 :i{i + 1}." for i in range(count - 1))
    start = f":p0 a owl:ObjectProperty. {rule} rdfs:subClassOf :Exposed. :i{count - 1} a :Exposed."
    return _ontology([start, *_people(count), *links])


def properties(count: int) -> wb.Ontology:
    """Forty links of each property among 300 individuals."""
    ends = np.random.default_rng(0).integers(300, size=(count, 40, 2))
    links = (f":i{a} :p{p} :i{b}." for p in range(count) for a, b in ends[p])
    return _ontology(
        [*(f":p{p} a owl:ObjectProperty." for p in range(count)), *_people(300), *links]
    )


def both(shape: Callable[..., wb.Ontology]) -> Callable[[int], Any]:
    return lambda count: (shape(count), shape(count, "http://example.org/b#"))


def columns(count: int, rows: int = 1000) -> pd.DataFrame:
    """Measurements with gaps, which tell of ``y``."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    values = rng.normal(size=(rows, count)) + y[:, None] * rng.random(count) / 2
    table = pd.DataFrame((values + rng.normal(size=(rows, 1)) / 2).round(2)).add_prefix("x")
    return table.mask(rng.random((rows, count)) < 0.05).assign(y=np.array(["a", "b"])[y])


def rows(count: int) -> pd.DataFrame:
    return columns(8, count)


def suggested(shape: Callable[[int], pd.DataFrame]) -> Callable[[int], Any]:
    return lambda count: (wb.suggest_network(table := shape(count), target="y"), table)


def _network(parents: list[list[int]], states: int = 2) -> wb.Network:
    rng, names = np.random.default_rng(0), [f"s{state}" for state in range(states)]
    tables = (rng.dirichlet([4] * states, states ** len(above)) for above in parents)
    nodes = [
        wb.Node(f"n{i}", names, [f"n{p}" for p in above], table)
        for i, (above, table) in enumerate(zip(parents, tables, strict=True))
    ]
    return wb.Network(nodes, target="n0")


def node_chain(count: int) -> wb.Network:
    return _network([[i - 1] if i else [] for i in range(count)])


def node_star(count: int) -> wb.Network:
    return _network([[0] if i else [] for i in range(count)])


def states(count: int) -> wb.Network:
    """One node with many states, between two small ones."""
    rng, two = np.random.default_rng(0), ["s0", "s1"]
    many = wb.Node("n1", [f"s{i}" for i in range(count)], ["n0"], rng.dirichlet([4] * count, 2))
    last = wb.Node("n2", two, ["n1"], rng.dirichlet([4, 4], count))
    return wb.Network([wb.Node("n0", two), many, last], target="n0")


def findings(net: wb.Network) -> dict[str, str]:
    """A state for every second node."""
    return dict.fromkeys(list(net.nodes)[2::2], "s0")


def cases(net: wb.Network) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice(node.states, 200) for name, node in net.nodes.items()})
    return table.mask(rng.random(table.shape) < 0.1)


def objects(count: int, attributes: int = 12) -> wb.Context:
    crosses = np.random.default_rng(0).random((count, attributes)) < 3 / attributes
    return wb.Context(pd.DataFrame(crosses).add_prefix("a"))


def attributes(count: int) -> wb.Context:
    return objects(300, count)
