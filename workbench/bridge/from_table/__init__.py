"""From a table to a fuzzy ontology: its codebook, a plan of its variables, and their OWL."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from workbench.bayes.model.network import Network
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.search import check_rules
from workbench.bridge.binding.features.data_values import DataValue
from workbench.bridge.binding.suggested import fitted_to
from workbench.bridge.from_table.codebook import Codebook, read_codebook, workbook_codebook
from workbench.bridge.from_table.plan import Plan, column_in, named_columns, plan_table
from workbench.bridge.from_table.populating import (
    matched_columns,
    names_subclasses,
    populate,
    with_declarations,
)
from workbench.bridge.from_table.writing import Writer, empty_ontology, memberships, write_columns
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError
from workbench.core.reading import ReadingReport, note, notes_of, recording, with_notes
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDFS, lexical, namespace_of
from workbench.tables import StrayValues, load_table

CodebookSource: TypeAlias = pd.DataFrame | str | Path | Mapping[Any, Mapping[str, Any]]


class TableNotes(UserWarning):
    """Something in a table or its codebook was not taken as written, or deserves a look."""


@checked
def ontology_from_table(
    table: pd.DataFrame | str | Path,
    population: str = "Case",
    target: Hashable | None = None,
    id: Hashable | None = None,  # noqa: A002
    *,
    codebook: CodebookSource | None = None,
    into: Ontology | None = None,
    columns: Mapping[Any, str] | None = None,
    individuals: bool = True,
    name: str | None = None,
) -> Ontology:
    """Turn a table into a fuzzy ontology in OWL 2 DL, or add its rows to an ontology.

    Each column becomes a functional property with a label, a unit and a range, and each measurement
    gets Fuzzy OWL 2 terms. Those are low, normal and high where the codebook has a reference
    interval, and are otherwise named by their numbers. A missing cell states nothing.

    Args:
        ``table``: A DataFrame, or the path of a file, with a row for each case.
        ``population``: What a row is, such as ``"Patient"``: the class of the individuals.
        ``target``: The column to predict. Each of its values gets a class.
        ``id``: The column that names the rows. By default one that plainly does, or else numbers.
        ``codebook``: A table or its path, with a row for each column, or a dictionary such as
            ``{"K": {"label": "Potassium", "unit": "mmol/L", "normal": (3.5, 5.0)}}``. The other
            fields are ``description``, ``kind``, ``range``, ``values`` and ``missing``. By default
            it is the sheet that describes the columns, if ``table`` is a workbook's path.
        ``into``: An ontology to add the rows to. A column goes to the property or class of its
            name, or else becomes a new property.
        ``columns``: With ``into``, the property or class of each column whose name differs.
        ``individuals``: With False, the ontology holds the vocabulary and no row.
        ``name``: What to call a new ontology; by default, after the file or the population.

    Returns a new ontology. A warning and ``wb.reading_report`` tell what was not taken as written.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"age": [*range(20, 80)] * 2, "K": [3.1, 4.2, 4.4, 5.9] * 30})
    >>> book = {"K": {"label": "Potassium", "unit": "mmol/L", "normal": (3.5, 5.0)}}
    >>> onto = wb.ontology_from_table(cases, population="Patient", codebook=book)
    >>> list(wb.property_states(onto, "K")), list(wb.property_states(onto, "age"))
    (['low', 'normal', 'high'], ['under 40', '40 to 59.5', 'over 59.5'])
    """
    if into is None and columns:
        raise WorkbenchError(
            "'columns' names the properties of an ontology, so give one as 'into'."
        )
    if into is not None and not individuals:
        raise WorkbenchError("Adding to an ontology means adding individuals. Leave out 'into'.")
    path = None if isinstance(table, pd.DataFrame) else table
    file = "The table" if path is None else files.file_name(path)
    frame = named_columns(table if isinstance(table, pd.DataFrame) else _load(table))
    with recording(file) as notes:
        book = codebook_for(frame, codebook, path)
        if into is None:
            plan = plan_table(frame, book, population, target, id)
            title = name or (population if path is None else Path(file).stem)
            onto = planned_ontology(plan, title, individuals=individuals)
        else:
            kind = resolve(into, population, "classes")
            chosen = {column_in(frame, column): to for column, to in (columns or {}).items()}
            key = None if id is None else column_in(frame, id)
            matched = matched_columns(into, [c for c in frame if c != key], chosen)
            # A column that is named after the population may give each row's subclass.
            own = [c for c, iri in matched.items() if iri == kind and c not in chosen]
            other = [column for column in own if not names_subclasses(into, kind, frame[column])]
            matched = {column: iri for column, iri in matched.items() if column not in other}
            book = with_declarations(into, frame, matched, book)
            plan = plan_table(frame, book, label(into, kind), target, id)
            writer = Writer(into, namespace_of(kind))
            populate(writer, plan, kind, matched)
            onto = writer.ontology()
        for column, action, said in plan.notes:
            note(action, said, column)
    if unseen := (*(() if path is None else notes_of(frame)), *notes):
        warnings.warn("\n".join(ReadingReport(unseen).lines()), TableNotes, stacklevel=3)
    return replace(onto, reading=tuple(dict.fromkeys([*onto.reading, *notes_of(frame), *notes])))


def codebook_for(
    table: pd.DataFrame, given: CodebookSource | None, file: files.Source | None
) -> Codebook:
    """The codebook that was given, or else the one in the table's own workbook.

    The table's report then no longer says that this sheet was not read.
    """
    columns = list(named_columns(table))
    if given is not None:
        return read_codebook(given, columns)
    sheet, book = ("", {}) if file is None else workbook_codebook(file, columns)
    if sheet:
        note("guessed", f"The sheet {sheet!r} was used as the codebook.")
        with_notes(table, (n for n in notes_of(table) if not n.what.endswith(f"not {sheet!r}.")))
    return book


def planned_ontology(plan: Plan, name: str, *, individuals: bool = True) -> Ontology:
    """A new ontology. Without ``individuals`` it holds the vocabulary alone."""
    empty = empty_ontology(name)
    writer = Writer(empty, f"{empty.iri}#")
    people = list(map(writer.new_individual, plan.row_names)) if individuals else []
    population = writer.new_class(plan.population)
    writer.triples += memberships(people, population)
    write_columns(writer, plan, plan.stored, population, people)
    return writer.ontology()


def planned_network(plan: Plan, onto: Ontology, wishes: Recipe | None = None) -> Network:
    """The network that ``suggest_network`` finds in a planned ontology, without its individuals."""
    properties = {lexical(column): iri for iri, _, column in onto.triples(p=TABLE.column)}
    if not (nodes := [DataValue.suggest(onto, properties[v.column]) for v in plan.modelled]):
        raise WorkbenchError("No column of the table varies in a way that a node could describe.")
    population = onto.value(properties[nodes[0].name], RDFS.domain)
    network = Network(nodes, target=plan.target, population=population)
    check_rules(wishes := wishes or Recipe())
    for name in {end for arc in wishes.required for end in arc} - network.nodes.keys():
        raise WorkbenchError(f"The column {name!r} is no node, so it can have no required arc.")
    return fitted_to(network, plan.cases, wishes)


def _load(path: str | Path) -> pd.DataFrame:
    """Words among numbers are judged later, since the codebook may say that they mean missing."""
    try:
        return load_table(path)
    except StrayValues as error:
        return load_table(path, text=list(error.cells["column"].unique()))
