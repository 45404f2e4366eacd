"""The definitions that were learned for a class, and what can be done with them."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from workbench.axioms.classes.examples import Examples, names_of, places_of
from workbench.axioms.classes.search.vocabulary import MEMBER
from workbench.axioms.classes.wording import claim, in_words
from workbench.axioms.classes.writing import length
from workbench.core.arguments import Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import Ints, Mask
from workbench.core.words import counted
from workbench.fuzzy.authoring import graded_triples
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms.model import EquivalentClasses
from workbench.ontology.axioms.triples import axiom_triples
from workbench.ontology.expressions import Expression, walk
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression
from workbench.ontology.terms import RDF, Triple
from workbench.reasoning.closed_world import assumed_parts, closed_degrees
from workbench.reasoning.editing import class_triples
from workbench.reasoning.facts import extension
from workbench.reasoning.full.changes import with_sound_changes


@dataclass(frozen=True, eq=False, repr=False)
class Definitions(Result):
    """``table`` lists class expressions that fit the examples, best first.

    ``expression`` and ``sentence`` give the best. ``cross_validated_f1`` is what to expect of it on
    new individuals, and NaN if that was not measured. ``notes`` says what was assumed or hidden.
    ``ontology`` is the one that was given, with any new fuzzy ``thresholds``: datatypes, each
    with its triples.

    The methods take a ``row`` of the table, by default the first.
    """

    ontology: Ontology
    expressions: tuple[Expression, ...]
    examples: Examples
    cross_validated_f1: float
    notes: tuple[str, ...]
    _table: pd.DataFrame
    _given: Ontology
    thresholds: dict[str, list[Triple]]

    @property
    def table(self) -> pd.DataFrame:
        return self._table.copy(deep=False)

    @property
    def expression(self) -> str:
        """The best definition, in Manchester syntax."""
        return self._table.expression[0]

    @property
    def sentence(self) -> str:
        """The best definition, in plain words."""
        return self._table.sentence[0]

    @property
    def summary(self) -> str:
        return f"{self.sentence} {self.fit(0)} {self.outlook}".rstrip()

    @property
    def outlook(self) -> str:
        """The cross-validated F1 in a sentence, beside that of a definition that says nothing."""
        if np.isnan(f1 := self.cross_validated_f1):
            return ""
        yes, no = len(self.examples.positives), len(self.examples.negatives)
        blind = 2 * yes / (2 * yes + no)
        return f"On examples that it had not seen, the search reached an F1 of {f1:.2f}" + (
            f", against {blind:.2f} for taking everyone."
            if round(f1, 2) > round(blind, 2)
            else f". Taking everyone gives {blind:.2f}, so the fit may well be chance."
        )

    def _repr_html_(self) -> str:
        lines = [self.summary, self.assumption(0), *self.notes]
        text = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
        return text + self._table.drop(columns="sentence").to_html(float_format="{:.2f}".format)

    def __len__(self) -> int:
        return len(self.expressions)

    @checked
    def degrees(self, individuals: Iterable[str], row: Whole = 0) -> Degrees:
        """Returns the degree of each of the ``individuals`` in a ``row``; a member has 0.5 or more.

        What is not known to hold counts as false.
        """
        return self._degrees(row)[places_of(self.ontology, individuals)]

    @checked
    def errors(self, row: Whole = 0) -> pd.DataFrame:
        """Returns a DataFrame of the examples that a ``row`` gets wrong, the worst first.

        It has each one's ``individual``, ``label`` and ``degree``, and the ``error``: "missed" for
        a positive, "wrongly taken" for a negative.
        """
        degrees, yes, no = self._degrees(row), self.examples.positives, self.examples.negatives
        wrong = np.concatenate([yes[degrees[yes] < MEMBER], no[degrees[no] >= MEMBER]])
        wrong = wrong[np.argsort(-abs(degrees[wrong] - MEMBER), kind="stable")]
        names = names_of(self.ontology, wrong)
        columns = {
            "individual": pd.array(names, str),
            "label": pd.array([label(self.ontology, name) for name in names], str),
            "error": np.where(degrees[wrong] < MEMBER, "missed", "wrongly taken"),
            "degree": degrees[wrong],
        }
        return pd.DataFrame(columns)

    @checked
    def fit(self, row: Whole = 0) -> str:
        """Returns a sentence on how many of the examples a ``row`` takes."""
        self._expression(row)
        yes, no, own = self.examples.positives, self.examples.negatives, self._table.loc[row]
        return (
            f"It takes {len(yes) - own.missed:,} of {counted(len(yes), 'positive')} and "
            f"{own.wrongly_taken:,} of {counted(len(no), 'negative')}."
        )

    @checked
    def assumption(self, row: Whole = 0) -> str:
        """Returns a sentence on where a ``row`` takes "not stated" for "no", or an empty text."""
        parts = [claim(self.ontology, part) for part in assumed_parts(self._expression(row))]
        return f"It takes “not stated” for “no” in “{'” and “'.join(parts)}”." if parts else ""

    @checked
    def unproven(self, row: Whole = 0) -> list[str]:
        """Returns the members of a ``row`` whom no OWL reasoner would place in it.

        They are members only as long as what is not stated counts as false.
        """
        return names_of(self.ontology, self._unproven(row))

    @checked
    def triples(self, name: str, row: Whole = 0, *, members: bool = False) -> list[Triple]:
        """Returns the triples that ``define`` adds for a ``name``, ``row`` and ``members``."""
        onto, expression = self.ontology, self._expression(row)
        iri, triples = class_triples(onto, name)
        triples += axiom_triples(onto, EquivalentClasses(iri, expression)) + self.datatypes(row)
        if members:
            unproven = self._unproven(row)
            pairs = zip(names_of(onto, unproven), self._degrees(row)[unproven], strict=True)
            triples += [
                t for who, d in pairs for t in graded_triples(onto, (who, RDF.type, iri), d)
            ]
        return triples

    @checked
    def datatypes(self, row: Whole = 0) -> list[Triple]:
        """Returns the triples that define the new fuzzy thresholds of a ``row``."""
        used = dict.fromkeys(part for part in walk(self._expression(row)) if isinstance(part, str))
        return [triple for iri in used for triple in self.thresholds.get(iri, ())]

    @checked
    def define(self, name: str, row: Whole = 0, *, members: bool = False) -> Ontology:
        """Returns the ontology with a new class of this ``name``, equivalent to a ``row``.

        With ``members``, those who are ``unproven`` are stated to be in it. A definition that would
        be empty or bring a contradiction is left out, and a ``wb.HeldBack`` warning says why.
        """
        return with_sound_changes(self._given, [self.triples(name, row, members=members)])

    def _expression(self, row: int) -> Expression:
        if row >= len(self):
            raise WorkbenchError(f"There is no row {row}: the last is {len(self) - 1}.")
        return self.expressions[row]

    def _degrees(self, row: int) -> Degrees:
        return closed_degrees(self.ontology, self._expression(row))

    def _unproven(self, row: int) -> Ints:
        if not any(assumed_parts(expression := self._expression(row))):
            return np.zeros(0, int)
        proven = extension(self.ontology, expression) >= MEMBER
        return np.flatnonzero((self._degrees(row) >= MEMBER) & ~proven)


def scored(onto: Ontology, expressions: Iterable[Expression], examples: Examples) -> pd.DataFrame:
    """The table of some definitions."""
    rows = []
    for expression in expressions:
        taken = closed_degrees(onto, expression) >= MEMBER
        yes, no = taken[examples.positives], taken[examples.negatives]
        rows.append(
            {
                "expression": write_expression(onto, expression),
                "f1": f1_of(yes, no),
                "precision": yes.sum() / max(yes.sum() + no.sum(), 1),
                "recall": yes.mean(),
                "missed": len(yes) - yes.sum(),
                "wrongly_taken": no.sum(),
                "length": length(expression),
                "closed_world": any(assumed_parts(expression)),
                "sentence": in_words(onto, expression, examples.scope),
            }
        )
    return pd.DataFrame(rows)


def f1_of(positives: Mask, negatives: Mask, weight: float = 1) -> float:
    """The F1 of taking these of the positives and of the negatives, which have a ``weight``."""
    return float(
        2 * positives.sum() / (positives.sum() + len(positives) + weight * negatives.sum())
    )
