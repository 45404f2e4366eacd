"""An aggregate as a frozen value, and as text such as ``maximum(hasVisit[Emergency], glucose)``.

The brackets hold the properties to follow from a case, each perhaps narrowed to a class. Last
comes the data property that is measured, or the class whose share is asked for.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.errors import listing
from workbench.fuzzy.membership import Membership
from workbench.ontology.expressions import Expression, Property, is_data_property
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.parsing import Parser
from workbench.ontology.syntaxes.manchester.writing import write_expression, write_property

COUNT, SHARE, SUM = "count", "share", "sum"
OF_NUMBERS = "minimum", "maximum", "mean", SUM
QUANTIFIERS = {
    "few": Membership("leftshoulder", (0.1, 0.4)),
    "about half": Membership("triangular", (0.25, 0.5, 0.75)),
    "most": Membership("rightshoulder", (0.3, 0.8)),
    "almost all": Membership("rightshoulder", (0.7, 0.95)),
}
"""How true each word is of a share."""
MEASURES = COUNT, SHARE, *OF_NUMBERS, *QUANTIFIERS

_OPENING = re.compile(rf"\s*({'|'.join(MEASURES)})\s*\(", re.IGNORECASE)


class Step(NamedTuple):
    """A property to follow, to the values that are ``among`` a class or to all."""

    role: Property
    among: Expression | None = None


@dataclass(frozen=True)
class Aggregate:
    """``value`` is the data property that is measured or counted, and ``condition`` the class of
    a share or a quantifier.
    """

    measure: str
    steps: tuple[Step, ...]
    value: str | None = None
    condition: Expression | None = None


def measure_in(text: str) -> str | None:
    """The measure with which a text opens, if it is written as an aggregate."""
    return found[1].lower() if (found := _OPENING.match(text)) else None


def parse_aggregate(onto: Ontology, text: str) -> Aggregate:
    return _Reader(onto, text).aggregate()


def write_aggregate(onto: Ontology, aggregate: Aggregate) -> str:
    """Text that :func:`parse_aggregate` reads back."""
    parts = [
        write_property(onto, role) + (f"[{write_expression(onto, among)}]" if among else "")
        for role, among in aggregate.steps
    ]
    if aggregate.value:
        parts.append(write_property(onto, aggregate.value))
    if aggregate.condition:
        parts.append(write_expression(onto, aggregate.condition))
    return f"{aggregate.measure}({', '.join(parts)})"


class _Reader(Parser):
    def aggregate(self) -> Aggregate:
        if (measure := measure_in(self.text)) is None:
            self.fail(f"An aggregate opens with {listing(MEASURES, 'or', len(MEASURES))}.")
        self.name("a measure")
        self.expect("(", "an opening bracket")
        steps, value, condition = [], None, None
        for _ in range(self._commas()):
            steps.append(self._step())
            self.expect(",", "a comma")
        if measure in OF_NUMBERS:
            value = self._data_property(measure)
        elif measure != COUNT and not steps:
            self.fail(f"Give a property and then a class, as in {measure}(hasVisit, Emergency).")
        elif measure != COUNT:
            condition = self.union(False, 1)
        else:
            start = self.place
            if self.takes_values(role := self.role()):
                value = str(role)
            else:
                self.place = start
                steps.append(self._step())
        self.expect(")", "a closing bracket")
        self.expect("end", "the end")
        return Aggregate(measure, tuple(steps), value, condition)

    def _commas(self) -> int:
        """How many commas separate the arguments."""
        depth = count = 0
        for token in self.tokens[self.place :]:
            depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
            count += token.kind == "," and depth == 0
        return count

    def _step(self) -> Step:
        token, role = self.next, self.role()
        if is_data_property(self.onto, role):
            self.fail("A data property leads to no individuals, so it cannot be followed.", token)
        if not self.take("["):
            return Step(role)
        among = self.union(False, 1)
        self.expect("]", "']'")
        return Step(role, among)

    def _data_property(self, measure: str) -> str:
        token, role = self.next, self.role()
        if not is_data_property(self.onto, role):
            self.fail(f"A {measure} ends with the data property that holds the numbers.", token)
        return str(role)
