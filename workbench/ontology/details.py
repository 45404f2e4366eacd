"""What an ontology states about one entity, in words."""

from contextlib import suppress

import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.core.words import split_name
from workbench.ontology.expressions import read_expression, read_property
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_property
from workbench.ontology.syntaxes.obo.names import IN_OWL, TAG_IRIS
from workbench.ontology.terms import is_blank, is_built_in, local_name

_MOST = 500
_OBO_WORDS = {
    TAG_IRIS["def"]: "definition",
    TAG_IRIS["xref"]: "cross-reference",
    TAG_IRIS["replaced_by"]: "replaced by",
}
_FIRST = {"type": 0, "definition": 1, "sub class of": 2}


def describe(onto: Ontology, iri: str) -> pd.DataFrame:
    """The first statements that have the entity as subject: ``relation`` and ``value``."""
    rows = [(_relation(onto, p), _value(onto, o)) for _, p, o in onto.triples(iri)[:_MOST]]
    rows.sort(key=lambda row: (_FIRST.get(row[0], len(_FIRST)), row))
    return pd.DataFrame(rows, columns=["relation", "value"])


def unit_of(onto: Ontology, iri: str) -> str:
    """The unit with which an entity is annotated, if any."""
    notes = {local_name(p).casefold(): value for _, p, value in onto.triples(iri)}
    unit = next((notes[key] for key in ("unit", "units", "hasunit") if key in notes), None)
    return label(onto, unit) if unit else ""


def _relation(onto: Ontology, predicate: str) -> str:
    if predicate in _OBO_WORDS:
        return _OBO_WORDS[predicate]
    if is_built_in(predicate) or predicate.startswith(str(IN_OWL)):
        return " ".join(split_name(local_name(predicate))).lower()
    return label(onto, predicate)


def _value(onto: Ontology, term: str) -> str:
    if not is_blank(term):
        return label(onto, term)
    if members := onto.items(term):
        return ", ".join(_value(onto, member) for member in members if not onto.items(member))
    with suppress(WorkbenchError):
        return write_property(onto, read_property(onto, term), labels=True)
    with suppress(WorkbenchError):
        return write_expression(onto, read_expression(onto, term), labels=True)
    return "something without a name"
