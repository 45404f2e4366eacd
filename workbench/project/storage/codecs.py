"""How each kind of part becomes a plain file, and comes back. Nothing here can run code."""

import json
from base64 import b64decode, b64encode
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError
from workbench.core.files import named_bytes
from workbench.core.reading import Note, notes_of, with_notes
from workbench.fuzzy.loading import load_ontology
from workbench.fuzzy.membership import Membership, Modifier
from workbench.ontology.store import Ontology, Problem

ENDINGS = {
    "ontology": ".nt.gz",
    "network": ".json",
    "table": ".parquet",
    "bytes": ".bin",
    "value": ".json",
}


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is pd.NA or value is pd.NaT:
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise WorkbenchError(f"A project cannot hold an object of type {type(value).__name__}.")


def encode(value: object) -> tuple[str, bytes, dict[str, Any]]:
    """A value's kind, its file's content, and details for the manifest."""
    match value:
        case Ontology():
            details: dict[str, Any] = {"name": value.name, "prefixes": dict(value.prefixes)}
            details |= {"problems": value.reading_problems, "reading": value.reading}
            layout = b"#%b\n" % b64encode(value.layout) if value.layout else b""
            return "ontology", layout + value.to_n_triples(), {**details, "syntax": value.syntax}
        case Network():
            nodes = [asdict(node) for node in value.diagram.values()]
            content = to_json({**value.details, "decision_nodes": (), "nodes": nodes}).encode()
            return "network", content, {"reading": notes} if (notes := notes_of(value)) else {}
        case pd.DataFrame():
            return "table", *_encode_table(value)
        case bytes():
            return "bytes", value, {}
    return "value", to_json(value).encode(), {}


def decode(kind: str, content: bytes, details: dict[str, Any]) -> object:
    match kind:
        case "ontology":
            layout = b""
            if content.startswith(b"#"):  # To N-Triples, this line is a comment.
                layout, _, content = content[1:].partition(b"\n")
            return replace(
                load_ontology(named_bytes("ontology.nt", content)),
                name=details["name"],
                prefixes=details["prefixes"],
                reading_problems=tuple(Problem(*row) for row in details["problems"]),
                reading=tuple(Note(*row) for row in details.get("reading", ())),
                syntax=details.get("syntax", ".ttl"),
                layout=b64decode(layout),
            )
        case "network":
            stored = json.loads(content)
            net = Network(map(_node, stored.pop("nodes")), **stored)
            return with_notes(net, details.get("reading", ()))
        case "table":
            return _decode_table(content, details)
    return content


def _node(stored: dict[str, Any]) -> Node:
    memberships = [
        Membership(**{**shape, "modifiers": tuple(Modifier(**m) for m in shape["modifiers"])})
        for shape in stored["memberships"]
    ]
    binding = stored["binding"] and Binding(
        **{field: _frozen(value) for field, value in stored["binding"].items()}
    )
    return Node(**{**stored, "memberships": memberships, "binding": binding})


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _encode_table(table: pd.DataFrame) -> tuple[bytes, dict[str, Any]]:
    """Parquet wants one type a column and distinct text names, which users' tables may lack."""
    stored = table.set_axis([str(place) for place in range(table.shape[1])], axis=1)
    mixed = [name for name in stored if stored[name].dtype == object]
    stored = stored.assign(**{name: [to_json(cell) for cell in stored[name]] for name in mixed})
    return stored.to_parquet(), {"columns": list(table.columns), "json_columns": mixed}


def _decode_table(content: bytes, details: dict[str, Any]) -> pd.DataFrame:
    table = pd.read_parquet(BytesIO(content))
    for name in details["json_columns"]:
        table[name] = pd.Series(map(json.loads, table[name]), table.index, object)
    return table.set_axis(details["columns"], axis=1)
