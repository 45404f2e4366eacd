"""A node's note of what it stands for. ``bridge.binding.features`` gives the note its meaning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["class", "subclasses", "data", "object"]


@dataclass(frozen=True)
class Binding:
    """What a node stands for in an ontology. ``bind_network`` works these out from names.

    Args:
        kind: What is read of an individual. ``"class"``: its degree in the class ``entity``, with
            the states member and not member. ``"subclasses"``: which of the classes in ``values``
            it belongs to. ``"data"``: its value of the data property ``entity``. ``"object"``:
            which individual or class in ``values`` the property ``entity`` leads to.
        entity: The IRI of the class or property.
        path: The IRIs of the object properties that lead from a case to that individual.
        values: The IRI or literal behind each state, in order; ``""`` is whatever the others leave
            out. A class and a fuzzy node need none, nor do states that are spelt like the values.

    >>> import workbench as wb
    >>> clinic = wb.load_example("clinics").parts["other_ontology"]
    >>> smokes = wb.Binding("class", "http://example.org/clinic#C03")
    >>> net = wb.Network([wb.Node("smokes", ("yes", "no"), binding=smokes)])
    >>> wb.case_table(clinic, net)["smokes"].unique().tolist()
    ['yes']
    """

    kind: Kind
    entity: str
    path: tuple[str, ...] = ()
    values: tuple[str, ...] = ()

    @property
    def can_be_absent(self) -> bool:
        """Whether silence may mean "no", as for a class or a link. A value is merely missing."""
        return self.kind != "data"

    def reordered(self, sources: Sequence[int | None]) -> Binding | None:
        """The binding for new states, each given as its old place, or as None if it is new.

        Returns None if the ontology has nothing for the new states to stand for.
        """
        if self.kind == "class":
            return self if list(sources) == [0, 1] else None
        if not self.values:
            return self
        values = tuple(self.values[source] for source in sources if source is not None)
        return replace(self, values=values) if len(values) == len(sources) else None
