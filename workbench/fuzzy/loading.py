"""Loading an ontology together with its fuzzy layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.core.arguments import taken
from workbench.core.files import Source
from workbench.ontology.files.imports import read_with_imports
from workbench.ontology.store import Ontology, Problem

if TYPE_CHECKING:
    import rdflib


def load_ontology(source: Source | Sequence[Source] | rdflib.Graph) -> Ontology:
    """Read an ontology, with its Fuzzy OWL 2 labels.

    - ``source``: a path or an open binary file, a list of them to read as one, or an rdflib graph.
      The syntax is decided from the content.

    Returns an Ontology. Nothing is fetched: imports that are neither among the files nor in a
    ``catalog-v001.xml`` beside them are listed in its ``.problems``, as are unusable labels.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> wb.save_ontology(onto, "wine.ttl")
    >>> len(wb.load_ontology("wine.ttl")) == len(onto)
    True
    """
    if hasattr(source, "namespace_manager"):  # Asking by class would import rdflib for everyone.
        from workbench.ontology.rdflib_graphs import from_graph

        onto = from_graph(source)  # type: ignore[arg-type]
    else:
        given = [source] if hasattr(source, "read") else source  # A file would list its lines.
        onto = read_with_imports(taken("The source of an ontology", given, list[Source]))
    return replace(onto, checks=(_fuzzy_problems,))


def _fuzzy_problems(onto: Ontology) -> list[Problem]:
    # These bring in SciPy, which loading alone should not wait for.
    from workbench.fuzzy.labels import label_problems
    from workbench.fuzzy.states import range_problems

    return [*label_problems(onto), *range_problems(onto)]
