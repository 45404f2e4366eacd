"""Loading an ontology together with its fuzzy layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.core.files import Source
from workbench.ontology.files.imports import read_with_imports
from workbench.ontology.store import Ontology, Problem

if TYPE_CHECKING:
    import rdflib


def load_ontology(source: Source | Sequence[Source] | rdflib.Graph) -> Ontology:
    """Read a file, several files as one ontology, or an rdflib graph.

    The syntax is decided from the content. Nothing is fetched: imports that are neither among the
    files nor in a ``catalog-v001.xml`` beside them are listed in ``problems``, as are Fuzzy OWL 2
    labels that cannot be used.
    """
    if hasattr(source, "namespace_manager"):  # Asking by class would import rdflib for everyone.
        from workbench.ontology.rdflib_graphs import from_graph

        onto = from_graph(source)  # type: ignore[arg-type]
    else:
        onto = read_with_imports(source if isinstance(source, list | tuple) else [source])  # type: ignore[list-item]
    return replace(onto, checks=(_fuzzy_problems,))


def _fuzzy_problems(onto: Ontology) -> list[Problem]:
    # These bring in SciPy, which loading alone should not wait for.
    from workbench.fuzzy.labels import label_problems
    from workbench.fuzzy.states import range_problems

    return [*label_problems(onto), *range_problems(onto)]
