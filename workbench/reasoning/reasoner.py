"""Degrees of individuals in classes, by reasoning. ``docs/reasoning.md`` says how far it goes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.arguments import Share, checked
from workbench.core.errors import UnknownName
from workbench.core.results import Result
from workbench.fuzzy.labels import LOGICS, fuzzy_layer
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated, unread
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    Count,
    Expression,
    Inverse,
    Not,
    OneOf,
    Or,
    Property,
    walk,
)
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL
from workbench.reasoning.degrees.clashes import Clash, find_clashes
from workbench.reasoning.degrees.explanation import Explanation, explain
from workbench.reasoning.degrees.ledger import Facts, Ints, matches
from workbench.reasoning.degrees.links import representatives
from workbench.reasoning.degrees.logic import Logic
from workbench.reasoning.degrees.rule_text import Wording
from workbench.reasoning.degrees.rules import graded_axioms
from workbench.reasoning.degrees.world import DIGITS, KeptWorld, World
from workbench.reasoning.full.inferred import crisp_empty_classes

_INCLUSIONS = ax.SubClassOf, ax.EquivalentClasses, ax.Domain, ax.Range


@dataclass(frozen=True, repr=False, eq=False)
class Instances(Result):
    """The individuals that belong to a class to some degree, best first."""

    ontology: Ontology
    concept: str
    individuals: list[str]
    degrees: Degrees
    at_least: float = 0.0

    def __len__(self) -> int:
        return len(self.individuals)

    @property
    def table(self) -> pd.DataFrame:
        """``individual`` (an IRI) and ``degree``."""
        return pd.DataFrame({"individual": pd.array(self.individuals, str), "degree": self.degrees})

    @property
    def summary(self) -> str:
        extent = f" to a degree of at least {self.at_least:g}" * bool(self.at_least)
        if not self.individuals:
            return f"No individual is known to be {self.concept}{extent}."
        count = "1 individual is" if len(self) == 1 else f"{len(self):,} individuals are"
        best = f"{label(self.ontology, self.individuals[0])}, at {self.degrees[0]:.3g}"
        return f"{count} {self.concept}{extent or ' to some degree'}. The best is {best}."


@checked
class Reasoner(Result):
    """Works out how far individuals belong to classes. Every degree is a lower bound.

    - ``onto``: the ontology.
    - ``logic``: "zadeh", "lukasiewicz" or "classical". By default the ontology's own, or else
      Zadeh's connectives with every stated degree in force.

    A concept is a class's name or an expression in Manchester syntax. Arrays and matrices have a
    place for each of ``.individuals``. ``.table`` lists every degree above 0, ``.clashes`` what
    cannot all be true, and ``.unused`` the axioms that are not used in full.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> reasoner = wb.Reasoner(onto)
    >>> reasoner.degree("Cherry Lane", "cheap wine and light wine")
    0.6
    >>> len(reasoner.instances("cheap wine and light wine", at_least=0.5))
    4
    >>> reasoner.explain("Cherry Lane", "cheap wine and light wine").degree
    0.6
    >>> reasoner.classes_of("Cherry Lane")["degree"][0].item(), reasoner.is_fuzzy("cheap wine")
    (1.0, True)
    >>> reasoner.subsumption("red wine", "wine"), reasoner.superclasses("red wine").empty
    (1.0, False)
    >>> low, high = reasoner.bounds("cheap wine")
    >>> bool((low == reasoner.lower("cheap wine")).all() and (low <= high).all())
    True
    >>> list(reasoner.values("price")), reasoner.links("price").nnz
    (['individual', 'value', 'number', 'degree'], 0)
    """

    _all_values = False

    def __init__(self, onto: Ontology, logic: str | None = None) -> None:
        self._logic = replace(logic_of(onto, logic), all_values=self._all_values)
        self.ontology, self.logic = onto, self._logic.name
        self._elements = representatives(onto)[entities(onto).individuals]
        self._world = KeptWorld(partial(World, onto, self._logic))
        with self._world():
            pass  # An ontology that is too large is refused here, not at its first question.

    @property
    def individuals(self) -> list[str]:
        """The IRIs of the individuals, in the order of arrays and matrices."""
        return self.ontology.terms[entities(self.ontology).individuals].tolist()

    def degree(self, individual: str, concept: Expression) -> float:
        """Returns the degree, from 0 to 1, of an ``individual`` in a ``concept``."""
        with self._world() as world:
            node, element = world.node(self._expression(concept)), self._element(individual)
            return round(world.facts.cell(node, element)[0], DIGITS)

    def lower(self, concept: Expression) -> Degrees:
        """Returns an array of every individual's degree in a ``concept``."""
        with self._world() as world:
            return world.facts.degrees(world.node(self._expression(concept)), self._elements).round(
                DIGITS
            )

    def bounds(self, concept: Expression) -> tuple[Degrees, Degrees]:
        """Returns two arrays: everyone's least and greatest possible degree in a ``concept``."""
        expression = self._expression(concept)
        return self.lower(expression), (1 - self.lower(Not(expression))).round(DIGITS)

    def instances(self, concept: Expression, *, at_least: Share = 0.0) -> Instances:
        """Returns the members of a ``concept``, best first: above 0 and from ``at_least`` up."""
        onto, expression = self.ontology, self._expression(concept)
        degrees = self.lower(expression)
        found = np.flatnonzero((degrees > 0) & (degrees >= at_least))
        found = found[np.argsort(-degrees[found], kind="stable")]
        names = onto.terms[entities(onto).individuals[found]].tolist()
        text = write_expression(onto, expression, labels=True)
        return Instances(onto, text, names, degrees[found], at_least)

    def explain(self, individual: str, concept: Expression) -> Explanation:
        """Returns the tree of axioms and values behind the degree of an ``individual`` in a
        ``concept``; for a degree of 0, what is lacking. Print it for an outline.
        """
        with self._world() as world:
            return explain(world, world.node(self._expression(concept)), self._element(individual))

    def classes_of(self, individual: str) -> pd.DataFrame:
        """Returns a DataFrame of the ``class`` and ``degree`` of an ``individual``, best first."""
        with self._world() as world:
            degrees = world.facts.degrees(world.class_nodes, self._element(individual))
        return self._ranked("class", degrees)

    def subsumption(self, sub: Expression, sup: Expression) -> float:
        """Returns a degree d for which ``sup`` ≥ ``sub`` + d − 1 holds of any individual."""
        return subsumptions(self, [self._expression(sub)], self._expression(sup))[0]

    def superclasses(self, concept: Expression) -> pd.DataFrame:
        """Returns a DataFrame of each ``superclass`` of a ``concept`` and its ``degree``."""
        expression = self._expression(concept)
        with self._world() as world:
            degrees = world.above([expression]).degrees(world.class_nodes, 0)
        return self._ranked("superclass", degrees * [iri != expression for iri in self._classes])

    @cached_property
    def subclass_links(self) -> pd.DataFrame:
        """``subclass``, ``superclass``, ``degree``, and whether the link is ``inferred``.

        A link is inferred when no chain of stated subclass links leads to it.
        """
        with self._world() as world:
            found = world.above(list(self._classes)).rows(world.class_nodes)
        below, above = found.column, world.class_places(found.row)
        kept = np.flatnonzero(below != above)
        kept = kept[np.lexsort((above[kept], below[kept]))]
        below, above = below[kept], above[kept]
        stated = class_hierarchy(self.ontology).closure[below, above] if len(kept) else []
        columns = {
            "subclass": self._classes[below],
            "superclass": self._classes[above],
            "degree": found.degree[kept].round(DIGITS),
            "inferred": np.logical_not(stated),
        }
        return pd.DataFrame(columns)

    @cached_property
    def degree_matrix(self) -> sparse.csr_array:
        """Individual by class, with the classes of ``class_hierarchy(onto).iris``."""
        with self._world() as world:
            facts = world.facts.rows(world.class_nodes)
        i, individuals = self._places(facts.column)
        cells = facts.degree[i].round(DIGITS), (individuals, world.class_places(facts.row[i]))
        return sparse.csr_array(cells, shape=(len(self._elements), len(self._classes)))

    @property
    def table(self) -> pd.DataFrame:
        """``individual``, ``class`` and ``degree``, wherever the degree is above 0."""
        cells, onto = self.degree_matrix.tocoo(), self.ontology
        columns = {
            "individual": onto.terms[entities(onto).individuals[cells.row]],
            "class": self._classes[cells.col],
            "degree": cells.data,
        }
        return pd.DataFrame(columns)

    @property
    def summary(self) -> str:
        individuals, classes = self.degree_matrix.shape
        return f"{individuals:,} individuals in {classes:,} classes, by {self.logic} logic."

    def links(self, role: Property) -> sparse.csr_array:
        """Returns the entailed degrees of the object property ``role``, as a sparse matrix of
        individuals by individuals.
        """
        links = self._links(role)
        i, subjects = self._places(links.row)
        j, values = self._places(links.column[i])
        cells = links.degree[i[j]].round(DIGITS), (subjects[j], values)
        return sparse.csr_array(cells, shape=(len(self._elements),) * 2)

    def values(self, role: Property) -> pd.DataFrame:
        """Returns a DataFrame of the entailed values of the data property ``role``.

        ``individual`` is a place in ``.individuals``, ``value`` the literal, and ``number`` its
        reading as a number or NaN.
        """
        links = self._links(role)
        i, subjects = self._places(links.row)
        with self._world() as world:
            elements, sample = world.sample(self._role(role))
        places = elements.searchsorted(links.column[i])
        columns = {
            "individual": subjects,
            "value": self.ontology.terms[links.column[i]],
            "number": sample.numbers[places],
            "degree": links.degree[i].round(DIGITS),
        }
        return pd.DataFrame(columns)

    def is_fuzzy(self, concept: Expression) -> bool:
        """Returns whether a ``concept`` rests on fuzzy sets, or has a member below degree 1."""
        if self._logic.classical:
            return False
        layer = fuzzy_layer(self.ontology)
        seen: set[Expression] = set()
        pending = [expression := self._expression(concept)]
        while pending:
            for part in set(walk(pending.pop())) - seen:
                if part in layer.datatypes or part in layer.concepts:
                    return True
                seen.add(part)
                pending += self._definitions.get(part, ())
        return bool((self.lower(expression) % 1).any())

    @cached_property
    def clashes(self) -> pd.DataFrame:
        """What cannot all be true: ``kind``, ``individual``, ``reason``."""
        with self._world() as world:
            found = find_clashes(world)
        return pd.DataFrame(list(dict.fromkeys(found)), columns=Clash._fields)

    @cached_property
    def empty_classes(self) -> list[str]:
        """The classes that are found to have no possible member."""
        with self._world() as world:
            degrees = world.inclusions([(iri, OWL.Nothing) for iri in self._classes])
        empty = crisp_empty_classes(self.ontology).union(self._classes[degrees == 1])
        return [iri for iri in self._classes if iri in empty]

    @cached_property
    def unused(self) -> pd.DataFrame:
        """The axioms whose ``use`` is "none" or "partial", each with its ``reason``."""
        rows = [(text, "none", reason) for text, reason in unread(self.ontology)]
        with self._world() as world:
            text = Wording(world).axiom
        for axiom, degree in graded_axioms(self.ontology):
            if degree < 1 and self._logic.strict and isinstance(axiom, _INCLUSIONS):
                reason = f"In {self.logic.title()} logic it holds in full, not to {degree:g}."
                rows.append((text(axiom), "partial", reason))
            elif degree < 1 and isinstance(axiom, ax.DisjointClasses):
                rows.append((text(axiom), "partial", f"It holds in full, not to {degree:g}."))
            elif isinstance(axiom, ax.HasKey):
                rows.append((text(axiom), "none", "Keys are not applied."))
            elif reasons := dict.fromkeys(_left_undone(axiom)):
                rows.append((text(axiom), "partial", " ".join(reasons)))
        return pd.DataFrame(rows, columns=["axiom", "use", "reason"])

    def _expression(self, concept: Expression) -> Expression:
        if is_dataclass(concept) or concept in self._class_set:
            return concept
        return parse_expression(self.ontology, str(concept))

    def _element(self, individual: str) -> int:
        number = self.ontology.id(resolve(self.ontology, individual, "individuals"))
        if number < 0:
            raise UnknownName("individual", individual)
        return int(representatives(self.ontology)[number])

    def _role(self, role: Property) -> Property:
        if isinstance(role, Inverse):
            return role
        return resolve(self.ontology, role, "object_properties", "data_properties")

    def _links(self, role: Property) -> Facts:
        with self._world() as world:
            return world.links.of(self._role(role))

    def _places(self, elements: Ints) -> tuple[Ints, Ints]:
        """For each individual that one of the elements stands for, the place of both."""
        order = np.argsort(self._elements, kind="stable")
        i, j = matches(self._elements[order], elements)
        return i, order[j]

    def _ranked(self, column: str, degrees: Degrees) -> pd.DataFrame:
        order = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
        return pd.DataFrame({column: self._classes[order], "degree": degrees[order].round(DIGITS)})

    @cached_property
    def _classes(self) -> np.ndarray:
        return self.ontology.terms[entities(self.ontology).classes]

    @cached_property
    def _class_set(self) -> set[str]:
        return set(self._classes)

    @cached_property
    def _definitions(self) -> dict[Expression, list[Expression]]:
        found: dict[Expression, list[Expression]] = {}
        for axiom in stated(self.ontology, ax.EquivalentClasses):
            found.setdefault(axiom.first, []).append(axiom.second)
            found.setdefault(axiom.second, []).append(axiom.first)
        for union in stated(self.ontology, ax.DisjointUnion):
            found.setdefault(union.whole, []).extend(union.members)
        return found


def _left_undone(axiom: ax.Axiom) -> Iterator[str]:
    """What the reasoner leaves undone with the expressions that an axiom concludes."""
    match axiom:
        case ax.SubClassOf(_, concluded) | ax.Domain(_, concluded) | ax.Range(_, concluded):
            parts = [*walk(concluded)]
        case ax.EquivalentClasses(first, second):
            parts = [*walk(first), *walk(second)]
        case ax.DisjointUnion(_, members):
            parts = [*walk(Or(members))]
        case _:
            return
    for part in parts:
        if isinstance(part, Or) or (isinstance(part, OneOf) and len(part.members) > 1):
            yield "Alternatives are not tried one by one."
        elif isinstance(part, Count) and part.bound != "min" and part.count:
            yield "Too many values are reported as a clash; individuals are not merged."


def logic_of(onto: Ontology, logic: str | None = None) -> Logic:
    """The logic that is asked for, or else the ontology's own.

    Where neither names one, the connectives are Zadeh's and an inclusion keeps its degree.
    """
    stated_logic = logic or fuzzy_layer(onto).logic
    chosen = (stated_logic or "zadeh").lower().replace("ł", "l")
    if chosen not in LOGICS:
        raise UnknownName("logic", logic, LOGICS)
    return Logic(chosen, strict=bool(stated_logic) and chosen != "lukasiewicz")


@per_question
def _kept_reasoner(onto: Ontology, logic: str | None) -> Reasoner:
    return Reasoner(onto, logic)


def subsumptions(reasoner: Reasoner, subs: list[Expression], sup: Expression) -> list[float]:
    """``reasoner.subsumption`` for many ``subs``, in one round of reasoning."""
    with reasoner._world() as world:
        degrees = world.inclusions([(sub, sup) for sub in subs]).tolist()
    empty = crisp_empty_classes(reasoner.ontology) if min(degrees) < 1 else ()
    return [1.0 if sub in empty else degree for sub, degree in zip(subs, degrees, strict=True)]


def reasoner_for(onto: Ontology, logic: str | None = None) -> Reasoner:
    """A reasoner that is built once and kept for as long as the ontology lives."""
    chosen = logic_of(onto, logic)
    return _kept_reasoner(onto, None if chosen == logic_of(onto) else chosen.name)


def lower_bounds(reasoner: Reasoner, expressions: list[Expression]) -> list[Degrees]:
    """``Reasoner.lower`` for several expressions, which share one round of reasoning."""
    with reasoner._world() as world:
        nodes = world.nodes(expressions)
        return [world.facts.degrees(node, reasoner._elements).round(DIGITS) for node in nodes]


def work_out(reasoner: Reasoner, expressions: list[Expression]) -> None:
    """Reason about several expressions in one round, ahead of the questions about them."""
    with reasoner._world() as world:
        world.nodes(expressions)
