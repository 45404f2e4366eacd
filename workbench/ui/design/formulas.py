"""Putting together a node that sums up what a case is linked to, or writing one."""

from typing import Any

from workbench.bayes.model.network import Node
from workbench.bridge.binding.aggregates.choices import Group, assembled, linked_groups
from workbench.bridge.binding.aggregates.syntax import COUNT, OF_NUMBERS, QUANTIFIERS, SHARE
from workbench.bridge.binding.formula_nodes import formula_node
from workbench.bridge.binding.listed import members_of
from workbench.ontology.store import Ontology
from workbench.ui import session
from workbench.ui.controls import fields

_MEASURES = {
    COUNT: "How many there are",
    SHARE: "What share is of a kind",
    **dict(zip(OF_NUMBERS, ("The lowest", "The highest", "The mean", "The total"), strict=True)),
    **{word: f"Whether {word} are of a kind" for word in QUANTIFIERS},
}


class Formulas:
    """The choices for one population, kept as drafts whose keys start with ``prefix``."""

    def __init__(self, onto: Ontology, population: str | None, prefix: str) -> None:
        self._onto, self._population, self._prefix = onto, population, prefix

    def draw(self) -> None:
        if groups := self._groups():
            titles = {path: group.title for path, group in groups.items()}
            fields.choice("Look at a case's", titles, *self._draft("path"), placeholder="Choose")
            if group := groups.get(self._draft("path")[0]):
                self._details(group)

        def save(text: str) -> None:
            if text:
                self._node(text)  # A slip is refused beside its box.
            keep(text)

        text, keep, key = fields.draft(f"{self._prefix}text", "")
        hint = "A class expression, such as: hasVisit min 2 Emergency"
        fields.text("Or write it" if groups else "Write it", text, save, key, placeholder=hint)

    def nodes(self) -> list[Node]:
        """Those that the choices so far describe."""
        found = [self._node(text)] if (text := self._draft("text")[0]) else []
        if (path := self._draft("path")[0]) and (group := self._groups().get(path)):
            kind, value = self._draft("kind")[0], self._draft("value")[0]
            parts = kind if kind in group.kinds else None, value if value in group.values else None
            if aggregate := assembled(self._measure(group), path, *parts):
                found.append(self._node(aggregate))
        return found

    def _details(self, group: Group) -> None:
        measure = self._measure(group)
        fields.choice("Work out", _measures(group), measure, *self._draft("measure")[1:])
        if measure in OF_NUMBERS:
            fields.choice("Of the value", group.values, *self._draft("value"), placeholder="Choose")
        if measure not in (COUNT, *OF_NUMBERS):
            fields.choice("The kind", group.kinds, *self._draft("kind"), placeholder="Choose")
        elif group.kinds:
            kinds = {None: f"all {group.title}"} | group.kinds
            fields.choice("Among", kinds, *self._draft("kind"))

    def _measure(self, group: Group) -> str:
        return chosen if (chosen := self._draft("measure")[0]) in _measures(group) else COUNT

    def _node(self, formula: Any) -> Node:
        return formula_node(self._onto, formula, members_of(self._onto, self._population))

    def _groups(self) -> dict[Any, Group]:
        return session.cached(linked_groups)(self._onto, self._population)

    def _draft(self, name: str) -> tuple[Any, fields.Save, str]:
        return fields.draft(f"{self._prefix}{name}", None)


def _measures(group: Group) -> dict[str, str]:
    """Those for which the group has the parts."""
    return {
        measure: text
        for measure, text in _MEASURES.items()
        if measure == COUNT or (group.values if measure in OF_NUMBERS else group.kinds)
    }
