"""Refusing an argument of the wrong kind, such as a path where what it holds is wanted."""

from workbench.core.errors import WorkbenchError

_REMEDIES = {
    "Ontology": "an ontology. load_ontology makes one from a file or an rdflib graph",
    "Network": "a network. Open a file with load_network, or pass a fit's .network",
    "Alignment": "an alignment. Open a file with load_alignment, or pass a table to Alignment",
    "DataFrame": "a DataFrame. Open a file with load_table, or pass a result's .table",
    "str": "text",
}


def require(value: object, kind: type) -> None:
    """Raise unless the value is of this kind."""
    if not isinstance(value, kind):
        raise WorkbenchError(f"Got {type(value).__name__} in place of {_REMEDIES[kind.__name__]}.")
