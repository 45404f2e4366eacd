"""The probabilities to which a taxonomy is fitted: typed, read from a file, or counted."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from lxml import etree

from workbench.bridge.bayesowl.translation import Translation
from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnknownName, UnreadableFile, WorkbenchError
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, local_name
from workbench.reasoning.reasoner import reasoner_for

Claim = tuple[str, bool]
"""A class's node, and whether something is in the class."""


class Target(NamedTuple):
    """The probability that all of ``event`` hold, given all of ``given``."""

    event: tuple[Claim, ...]
    given: tuple[Claim, ...]
    probability: float

    def __str__(self) -> str:
        sides = [
            ", ".join(name if truth else f"not {name}" for name, truth in side)
            for side in (self.event, self.given)
        ]
        return " | ".join(filter(None, sides))


def stated_targets(
    onto: Ontology, translation: Translation, stated: Mapping[str, float]
) -> list[Target]:
    """Keys read ``"Male"``, ``"Male | Animal"`` or ``"Man, Tall | Human, not Young"``."""

    def claims(side: str) -> tuple[Claim, ...]:
        found = []
        for text in filter(None, map(str.strip, side.split(","))):
            iri = resolve(onto, text.removeprefix("not "), "classes")
            if iri not in translation.classes:
                raise UnknownName("translated class", text, translation.classes.values())
            found.append((translation.classes[iri], not text.startswith("not ")))
        return tuple(found)

    targets = []
    for text, probability in stated.items():
        event, _, given = text.partition("|")
        if not (0 <= probability <= 1 and event.strip()):
            raise WorkbenchError(
                f"P({text}) = {probability:g} needs a class and a number from 0 to 1."
            )
        targets.append(Target(claims(event), claims(given), float(probability)))
    return targets


def counted_targets(onto: Ontology, translation: Translation) -> tuple[list[Target], int, int]:
    """Each class's share of the individuals, with how many were counted and how many left out.

    An individual counts as outside every class that it is not entailed to be in. One for which
    that breaks a logical relation, such as a human who is neither man nor woman, is left out.
    """
    reasoner = reasoner_for(onto)
    inside = {name: reasoner.lower(iri) >= 0.5 for iri, name in translation.classes.items()}
    typed = np.any(list(inside.values()), axis=0)
    counted = typed.copy()
    states = {name: 1 - holds for name, holds in inside.items()}
    for name, members in translation.families.items():
        states[name] = np.argmax(
            [*(inside[member] for member in members), np.ones_like(typed)], axis=0
        )
    for name in translation.logic:
        node = translation.network.nodes[name]
        counted &= node.cpt[(*(states[parent] for parent in node.parents), 0)] > 0
    if not counted.any():
        raise WorkbenchError(
            "No individual is fully classified under these classes, so there is nothing to count. "
            "State some probabilities instead."
        )
    targets = [Target(((name, True),), (), float(inside[name][counted].mean())) for name in inside]
    return targets, int(counted.sum()), int((typed & ~counted).sum())


@checked
def load_probabilities(source: files.Source) -> dict[str, float]:
    """Read BayesOWL's file of probabilities. It looks like RDF, but its links are plain text.

    - ``source``: a path or an open binary file.

    Returns a dictionary for ``wb.taxonomy_network``.

    >>> import pathlib, workbench as wb
    >>> _ = pathlib.Path("prob.owl").write_text('''
    ... <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    ...   <Variable rdf:ID="v"><hasClass>Male</hasClass></Variable>
    ...   <Proposition rdf:ID="p">
    ...     <hasVariable>v</hasVariable><hasState>True</hasState></Proposition>
    ...   <Probability><hasProposition>p</hasProposition><hasValue>0.5</hasValue></Probability>
    ... </rdf:RDF>''')
    >>> wb.load_probabilities("prob.owl")
    {'Male': 0.5}
    """
    name = files.file_name(source)
    root = files.parse_xml(files.read_bytes(source), name)
    records = {
        element.get(f"{{{RDF}}}ID") or local_name(element.get(f"{{{RDF}}}about", "")): element
        for element in root.iterfind("*")
    }

    def texts(record: etree._Element, tag: str) -> list[str]:
        return [(child.text or "").strip() for child in record.iterfind(f"{{*}}{tag}")]

    def claim(proposition: etree._Element) -> str:
        (variable,), (state,) = texts(proposition, "hasVariable"), texts(proposition, "hasState")
        (kind,) = texts(records[variable], "hasClass")
        return ("" if state.lower() == "true" else "not ") + local_name(kind).rpartition(".")[2]

    def side(probability: etree._Element, collection: str, member: str) -> str:
        holders = [probability, *(records[key] for key in texts(probability, collection))]
        return ", ".join(claim(records[key]) for h in holders for key in texts(h, member))

    stated = {}
    for record in root.iterfind("{*}Probability"):
        try:
            event = side(record, "hasPropCollection", "hasProposition")
            given = side(record, "hasCondCollection", "hasCondition")
            (value,) = texts(record, "hasValue")
            stated[f"{event} | {given}" if given else event] = float(value)
        except (KeyError, ValueError) as error:
            reason = f"a probability needs one number, and parts that the file defines ({error})."
            raise UnreadableFile(name, reason, record.sourceline) from error
    if not stated:
        raise UnreadableFile(name, "it holds no BayesOWL Probability.")
    return stated
