"""The axioms that were learned, and what can be done with them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Shortfall
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.core.arguments import Whole, checked
from workbench.core.errors import UnknownName
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, Triple, blank
from workbench.reasoning.full.changes import with_sound_changes

STRONG = 0.8
_ROWS_SHOWN = 20

Rows: TypeAlias = pd.DataFrame | Iterable[int | str] | int | str | None
"""Part of ``table``, row numbers or Manchester forms; ``None`` for all."""


@dataclass(frozen=True, eq=False, repr=False)
class Proposals(Result):
    """``table`` lists axioms, best first.

    ``classifiers`` has a row for each classifier tried on each pattern. ``left_out`` says where a
    search was cut short, and ``notes`` adds which patterns were ranked by counts alone.
    ``shortfalls`` holds the cause and the remedies of each cut, or of an empty result, as data.
    ``completeness`` is the estimated share of facts that are present.

    The methods take rows as row numbers, as Manchester forms or as part of ``table``.
    """

    _table: pd.DataFrame
    classifiers: pd.DataFrame
    left_out: tuple[str, ...]
    notes: tuple[str, ...]
    shortfalls: tuple[Shortfall, ...]
    completeness: float
    _graph: Graph

    @property
    def table(self) -> pd.DataFrame:
        return self._table.copy(deep=False)

    @property
    def summary(self) -> str:
        count, patterns = len(self._table), self._table.pattern.nunique()
        if not count:
            return next(iter(self.notes), "No proposed axiom is left.")
        strong = (self._table.score >= STRONG).sum()
        return (
            f"{counted(count, 'proposed axiom')} in {counted(patterns, 'pattern')}; {strong:,} "
            f"with a score of {STRONG} or more."
        ) + " Some were left out: see the notes." * bool(self.left_out)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same axioms about the same facts."""
        axioms = pd.util.hash_pandas_object(self._table.axiom).sum()
        return f"{self._graph.onto.fingerprint}{axioms:x}"

    def _repr_html_(self) -> str:
        rows = self._table.drop(columns=["terms", "sentence"]).head(_ROWS_SHOWN)
        text = "".join(
            f"<p>{escape(line)}</p>" for line in dict.fromkeys([self.summary, *self.notes])
        )
        return text + rows.to_html(float_format="{:.2f}".format)

    def __len__(self) -> int:
        return len(self._table)

    @checked
    def cases(self, row: int | str | pd.Series, most: Whole = 10) -> pd.DataFrame:
        """Returns up to ``most`` examples of one ``row``, and as many counter-examples."""
        graph, axiom = self._graph, row if isinstance(row, pd.Series) else self._rows(row).iloc[0]
        pattern = PATTERNS[axiom["pattern"]]
        position = {"c": graph.classes.position, "p": graph.properties.position}
        terms = [position[kind][t] for kind, t in zip(pattern.kinds, axiom["terms"], strict=True)]
        left, right = pattern.sides(graph, *terms)
        against = (np.setxor1d if pattern.two_way else np.setdiff1d)(left, right, True)
        groups = {"example": np.intersect1d(left, right, True), "counter-example": against}
        rows = []
        for verdict, cases in groups.items():
            for case in cases[:most]:
                places = [case] if "c" in pattern.kinds else list(divmod(case, graph.size))
                iris = tuple(graph.onto.terms[graph.individuals[places]])
                rows.append((verdict, " → ".join(label(graph.onto, iri) for iri in iris), iris))
        return pd.DataFrame(rows, columns=["verdict", "case", "iris"])

    @checked
    def triples(self, rows: Rows = None) -> list[Triple]:
        """Returns the triples that state these ``rows``, by default all."""
        chosen = self._rows(rows)
        return [
            triple
            for pattern, terms in zip(chosen.pattern, chosen.terms, strict=True)
            for triple in PATTERNS[pattern].triples(self._graph.onto, terms)
        ]

    @checked
    def apply(self, rows: Rows) -> Ontology:
        """Returns the ontology with the axioms of these ``rows`` added.

        One that would empty a class or bring a contradiction, alone or with those before it, is
        left out, and a ``wb.HeldBack`` warning says why.
        """
        onto, chosen = self._graph.onto, self._rows(rows)
        pairs = zip(chosen.pattern, chosen.terms, strict=True)
        return with_sound_changes(onto, [PATTERNS[name].triples(onto, t) for name, t in pairs])

    @checked
    def without(self, rows: Rows) -> "Proposals":
        """Returns the proposals other than these ``rows``, which keep their numbers."""
        return replace(self, _table=self._table.drop(self._rows(rows).index))

    @checked
    def to_ontology(self, rows: Rows = None) -> Ontology:
        """Returns the axioms of these ``rows`` alone, ready for ``wb.save_ontology``."""
        triples = [(blank(), RDF.type, OWL.Ontology), *self.triples(rows)]
        return Ontology.from_triples(triples, name="axioms", prefixes=self._graph.onto.prefixes)

    def _rows(self, rows: Any) -> pd.DataFrame:
        if rows is None or isinstance(rows, pd.DataFrame):
            return self._table if rows is None else rows
        numbers = dict(zip(self._table.axiom, self._table.index, strict=True))
        wanted = [numbers.get(row, row) for row in ([rows] if np.isscalar(rows) else rows)]
        for row in wanted:
            if row not in self._table.index:
                raise UnknownName("proposal", row, numbers)
        return self._table.loc[wanted]
