"""A node's note of what it stands for. ``bridge.binding.features`` gives the note its meaning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.core.arguments import checked

Kind = Literal["class", "subclasses", "data", "object", "expression", "aggregate", "total"]
Unstated = Literal["no", "unknown"]


@checked
@dataclass(frozen=True)
class Binding:
    """What a node stands for in an ontology. ``wb.bind_network`` works these out from names.

    - ``kind``: what is read of an individual. With ``"class"``, its degree in a class, as the
      states member and not member; with ``"subclasses"``, which of several classes it is in; with
      ``"data"``, a data property's value; with ``"object"``, where an object property leads;
      with ``"expression"``, its degree in a class expression; with ``"total"``, a count or a sum
      over what it is linked to; with ``"aggregate"``, any other measure of that.
    - ``entity``: the IRI of that class or property, or the text of that expression or aggregate
      with whole IRIs for its names.
    - ``path``: the IRIs of the object properties that lead from a case to that individual.
    - ``values``: the IRI or literal behind each state, in order; ``""`` is whatever the others
      leave out. A class and a fuzzy node need none, nor do states that are spelt like the values.
    - ``unstated``: what it means that a class or a link is neither stated nor ruled out: ``"no"``
      or ``"unknown"``. With None, the cases at hand settle it.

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
    unstated: Unstated | None = None

    @property
    def can_be_absent(self) -> bool:
        """Whether silence may mean "no", as for a class or a link. A value is merely missing."""
        always = self.kind in ("class", "expression", "total")
        return always or (self.kind != "data" and "" in self.values)

    @property
    def iri(self) -> str | None:
        """The entity, unless that is a formula."""
        return None if self.kind in ("expression", "aggregate", "total") else self.entity

    def reordered(self, sources: Sequence[int | None]) -> Binding | None:
        """The binding for new states. ``sources`` has the old place of each, or None if it is new.

        Returns None if the ontology has nothing for the new states to stand for.

        >>> Binding("data", "urn:x:sex", values=("f", "m")).reordered([1, 0]).values
        ('m', 'f')
        """
        if self.kind in ("class", "expression"):
            return self if list(sources) == [0, 1] else None
        if not self.values:
            return self
        known: dict[int | None, str] = dict(enumerate(self.values))
        values = tuple(known[place] for place in sources if place in known)
        return replace(self, values=values) if len(values) == len(sources) else None
