"""Names that contradict each other by their form alone: "non-motor" and "motor", "type 1" and
"type 2". No example is needed to know these, and a catalogue of numbers would give none."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

import numpy as np

from workbench.core.sparse import (
    Indices,
    Mask,
    Matrix,
    column_counts,
    from_cells,
    ones,
    row_products,
)
from workbench.core.words import NEGATIONS
from workbench.ontology.naming.modifiers import Words

_CODE = re.compile(r"(?P<number>\d{1,3})|(?P<ordinal>\d+[a-z]{2})|(?P<letter>[a-z]|[ivx]{2,4})")
_SHORTEST_STEM = 4
_SELDOM = 0.2

_Claim = tuple[tuple[str, str], str | bool]
"""What a name speaks of, and what it says of that."""


class Claims:
    """What the names of classes affirm, deny and number. Classes are given by position."""

    def __init__(self, names: Sequence[Words]) -> None:
        known = set().union(*names)
        said = [set(_claims(name, known)) for name in names]
        denied = {topic for own in said for topic, value in own if value is False}
        claims: dict[_Claim, int] = {}
        cells = [
            (at, claims.setdefault(claim, len(claims)))
            for at, own in enumerate(said)
            for claim in own
            if claim[1] is not True or claim[0] in denied
        ]
        topics: dict[tuple[str, str], int] = {}
        about = [topics.setdefault(topic, len(topics)) for topic, _ in claims]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        self._made = from_cells(rows, columns, (len(names), len(claims)))
        self._about = from_cells(np.arange(len(claims)), about, (len(claims), len(topics)))

    def clash(self, above: Matrix, one: Indices, other: Indices) -> Mask:
        """For each pair, whether they, with the classes ``above`` them, differ on some topic.

        A topic is passed over if the classes often differ on it from those above them.
        """
        made = ones(above @ self._made)
        values = made @ self._about
        firm = column_counts(values > 1) <= _SELDOM * column_counts(values)
        made, topics = ones(made.multiply(self._about @ firm)), ones(values.multiply(firm))
        return row_products(topics, one, topics, other) > row_products(made, one, made, other)


def _claims(name: Words, known: Container[str]) -> Iterator[_Claim]:
    for at, (before, word) in enumerate(pairwise(("", *name))):
        if code := _CODE.fullmatch(word):
            if len(before) > 1 or at > 1:  # Q5 is an identifier, and numbers no kinds of Q.
                yield (before, str(code.lastgroup)), word
            continue
        yield (word, ""), before not in NEGATIONS
        if before in NEGATIONS and name[at - 2 : at - 1] == ("or",):
            yield (word, ""), True
        stem = word.removeprefix("non")
        if stem != word and len(stem) >= _SHORTEST_STEM and stem in known:
            yield (stem, ""), False
