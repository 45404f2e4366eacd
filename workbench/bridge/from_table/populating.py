"""A table's rows as individuals of an ontology that exists, in that ontology's own terms."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from workbench.bridge.binding.declarations import declared, enumerated
from workbench.bridge.binding.features.base import YES_NO
from workbench.bridge.binding.features.data_values import DataValue
from workbench.bridge.binding.naming import comparable, short_names
from workbench.bridge.from_table.codebook import Codebook, quantity_name
from workbench.bridge.from_table.plan import Plan, cell_text
from workbench.bridge.from_table.writing import Writer, memberships, write_columns
from workbench.core.errors import AmbiguousName, UnknownName, WorkbenchError, listing
from workbench.core.reading import note
from workbench.core.words import pieces
from workbench.fuzzy.states import declared_range, number_type, property_memberships
from workbench.ontology.axioms import model as ax
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Not, Some, Value, is_data_property
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import properties_that_are
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, XSD, is_iri, literal, local_name, number
from workbench.tables.cells import Key, truths
from workbench.tables.units import same_unit, unit_of

_KINDS = "data_properties", "object_properties", "classes"
_FRACTIONAL = XSD.decimal, XSD.double, XSD.float
_AS_WRITTEN = XSD.string, XSD.anyURI


def matched_columns(
    onto: Ontology, columns: Sequence[str], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The property or class of each column that has one: as chosen, or else by its name."""
    spelt: dict[str, set[str]] = defaultdict(set)
    for kind in _KINDS:
        for iri in filter(is_iri, onto.terms[getattr(entities(onto), kind)]):
            own = DataValue.new_node(onto, iri, (), YES_NO).name if kind != "classes" else ""
            for text in {own, local_name(iri), label(onto, iri)} - {""}:
                spelt[f"{kind}:{_plain(text)}"].add(iri)
    matched = {column: resolve(onto, name, *_KINDS) for column, name in chosen.items()}
    for column in (column for column in columns if column not in chosen):
        found = next(filter(None, (spelt.get(f"{k}:{_plain(column)}") for k in _KINDS)), set())
        if len(found) > 1:
            with suppress(UnknownName):
                found = {resolve(onto, column, *_KINDS)}
        if len(found) > 1:
            raise AmbiguousName(column, sorted(found))
        if found:
            matched[column] = min(found)
    for iri in set(matched.values()):
        if len(rivals := [column for column in matched if matched[column] == iri]) > 1:
            raise WorkbenchError(f"The columns {listing(rivals)} all stand for {label(onto, iri)}.")
    return matched


def names_subclasses(onto: Ontology, kind: str, column: pd.Series) -> bool:
    """Whether any cell of a column is the name of a class under this one."""
    kinds = _by_name(onto, sorted(set(class_hierarchy(onto).descendants(kind)) - {kind}))
    return any(_key(cell) in kinds for cell in column.dropna().unique())


def with_declarations(
    onto: Ontology, frame: pd.DataFrame, matched: Mapping[str, str], codebook: Codebook
) -> Codebook:
    """The codebook, with the unit and the range that the ontology gives each matched column."""
    book = {column: dict(texts) for column, texts in codebook.items()}
    for column, iri in matched.items():
        texts, unit = book.setdefault(column, {}), DataValue.new_node(onto, iri, (), YES_NO).unit
        own = texts.get("unit") or unit_of(frame, column)
        if unit and own and not same_unit(unit, own):
            raise WorkbenchError(
                f"Column {column!r} is in {own}, and {label(onto, iri)} is in {unit}. Convert it."
            )
        if span := declared_range(onto, iri):
            texts["range"] = f"{span[0]:.15f} to {span[1]:.15f}"
    return book


def populate(writer: Writer, plan: Plan, population: str, matched: Mapping[str, str]) -> None:
    """A row whose name an individual has already adds to that individual."""
    onto = writer.onto
    known = {local_name(iri): iri for iri in onto.terms[entities(onto).individuals] if is_iri(iri)}
    named = set(plan.row_names) if plan.key or plan.frame.index.dtype.kind == "O" else set()
    people = [
        known[name] if name in known and name in named else writer.new_individual(name)
        for name in plan.row_names
    ]
    writer.triples += memberships(people, population)
    fresh = [found for found in plan.stored if found.column not in matched]
    if fresh:
        columns = listing(found.column for found in fresh)
        note("guessed", f"Nothing in the ontology is called {columns}, so each is a new property.")
    write_columns(writer, plan, fresh, population, people)
    for found in plan.stored:
        if (iri := matched.get(found.column)) is None:
            continue
        cells = plan.cases[found.column]
        meant = _meanings(onto, iri, found.column, list(cells.dropna().unique()))
        if found.terms and is_data_property(onto, iri) and not property_memberships(onto, iri):
            writer.add_terms(iri, replace(found, label=label(onto, iri)), number_type(onto, iri))
        for who, cell in zip(people, cells, strict=True):
            if cell in meant:
                _assert(writer, who, meant[cell])


def _assert(writer: Writer, who: str, meaning: Expression) -> None:
    onto = writer.onto
    if isinstance(meaning, str):
        writer.triples.append((who, RDF.type, meaning))
    elif not isinstance(meaning, Value):
        writer.state(ax.ClassAssertion(who, meaning))
    elif not (old := onto.objects(who, role := str(meaning.property)) if onto.id(who) >= 0 else []):
        writer.triples.append((who, str(meaning.property), meaning.value))
    elif comparable(meaning.value) not in map(comparable, old):
        if is_data_property(onto, role) or role in properties_that_are(onto, "Functional"):
            raise WorkbenchError(
                f"The ontology gives {label(onto, who)} the {label(onto, role)} "
                f"{label(onto, old[0])}, and the table {label(onto, meaning.value)}. Correct one."
            )
        writer.triples.append((who, role, meaning.value))


def _meanings(
    onto: Ontology, iri: str, column: str, cells: list[object]
) -> dict[object, Expression]:
    """What each different cell says of its row."""
    classes = class_hierarchy(onto)
    said = dict(zip(cells, truths(cells), strict=True))
    options: Sequence[str] = enumerated(onto, iri)
    read: Callable[[object], Expression | None]
    if iri in classes.position:
        kinds = _by_name(onto, options := sorted(set(classes.descendants(iri)) - {iri}))
        answers: dict[bool | None, Expression] = {True: iri, False: Not(iri)}

        def read(cell: object) -> Expression | None:
            return kinds.get(_key(cell)) or answers.get(said[cell])
    elif options or not is_data_property(onto, iri):
        ends = [k for top in declared(onto, ax.Range, iri) for k in classes.descendants(top)]
        values = _by_name(onto, options or onto.terms[entities(onto).individuals].tolist())
        kinds = _by_name(onto, [kind for kind in ends if kind not in declared(onto, ax.Range, iri)])

        def read(cell: object) -> Expression | None:
            value, kind = values.get(_key(cell)), kinds.get(_key(cell))
            return Value(iri, value) if value else Some(iri, kind) if kind else None
    else:

        def read(cell: object) -> Expression | None:
            value = _literal(onto, iri, cell, said[cell])
            return Value(iri, value) if value else None

    meant = {cell: meaning for cell in cells if (meaning := read(cell))}
    if strays := [cell_text(cell) for cell in cells if cell not in meant]:
        allowed = f" It has {listing(label(onto, o) for o in options)}." if options else ""
        raise WorkbenchError(
            f"Column {column!r} holds {listing(strays, most=3)}, which {label(onto, iri)} cannot "
            f"be.{allowed} Correct that, or say in the codebook what it means."
        )
    return meant


def _literal(onto: Ontology, iri: str, cell: object, says: bool | None) -> str | None:
    """A cell in the property's own datatype, if it can be one of those."""
    text, kinds = cell_text(cell), declared(onto, ax.Range, iri)
    value = number(literal(text))
    if XSD.boolean in kinds or (not kinds and text in YES_NO):
        return None if says is None else literal(says)
    if kind := next((kind for kind in kinds if kind in (XSD.dateTime, XSD.date)), None):
        if pd.isna(moment := pd.to_datetime(text, format="ISO8601", errors="coerce")):
            return None
        return literal((moment.date() if kind == XSD.date else moment).isoformat(), kind)
    if kind := next((kind for kind in kinds if kind in _AS_WRITTEN), None):
        return literal(text, kind)
    span = declared_range(onto, iri)
    if not math.isfinite(value):
        return None if span or any(kind in XSD for kind in kinds) else literal(text)
    if span and not span[0] <= value <= span[1]:
        return None
    if (kind := number_type(onto, iri)) in _FRACTIONAL or kind not in XSD:
        return literal(value, kind if kind in XSD else XSD.decimal)
    return literal(int(value), kind) if value.is_integer() else None


def _by_name(onto: Ontology, terms: Sequence[str]) -> dict[Key, str]:
    """Each term by each of its spellings that no other has."""
    found: dict[Key, set[str]] = defaultdict(set)
    for term, short in zip(terms, short_names(onto, terms), strict=True):
        for text in (short, label(onto, term), local_name(term) if is_iri(term) else short):
            found[_key(text)].add(term)
    return {key: owners.pop() for key, owners in found.items() if len(owners) == 1}


def _key(cell: object) -> Key:
    return comparable(" ".join(cell_text(cell).replace('"', "").split("_")))


def _plain(name: str) -> str:
    words = [word.casefold() for word in pieces(quantity_name(name))]
    return "".join(words[1:] if len(words) > 1 and words[0] in ("has", "is") else words)
