"""The fields of a node or a network that have no term of their own, as one JSON text.

A field that is added to either is stored from then on, and a file without it takes its default.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError, listing

NETWORK_TERMS = ("name", "objective", "target", "population", "origin")
_NODE_TERMS = (
    *("name", "states", "parents", "cpt", "memberships", "range", "label", "unit", "comment"),
    *("binding", "latent", "frozen", "prior_strength"),
)


def settings_text(owner: Node | Network) -> str:
    """The further fields that differ from their defaults, or nothing if none does."""
    changed = {
        name: getattr(owner, name)
        for name, default in _defaults(type(owner)).items()
        if getattr(owner, name) != default
    }
    return json.dumps(changed, default=_plain, ensure_ascii=False) if changed else ""


def stored_settings(kind: type[Node | Network], text: str) -> dict[str, Any]:
    """The keyword arguments that :func:`settings_text` wrote."""
    if not text:
        return {}
    try:
        stored = dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise WorkbenchError(f"The stored settings {text!r} are damaged.") from error
    if unknown := stored.keys() - _defaults(kind):
        raise WorkbenchError(
            f"The stored network has settings that this version lacks: {listing(sorted(unknown))}. "
            "Upgrade pfo-workbench."
        )
    hints = get_type_hints(kind)
    return {name: _rebuilt(value, hints.get(name)) for name, value in stored.items()}


def _defaults(kind: type[Node | Network]) -> dict[str, Any]:
    if kind is Network:
        return {key: value for key, value in Network().details.items() if key not in NETWORK_TERMS}
    blank = Node("blank", ("yes", "no"))
    return {f.name: getattr(blank, f.name) for f in fields(Node) if f.name not in _NODE_TERMS}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else asdict(value)


def _rebuilt(value: Any, hint: Any) -> Any:
    """JSON's lists as tuples, and its objects as the dataclass that the annotation names."""
    if get_origin(hint) in (Union, UnionType):
        hint = get_args(hint)[0]
    inner = [part for part in get_args(hint) if part is not ...] or [None]
    if isinstance(value, list):
        return tuple(_rebuilt(item, inner[min(i, len(inner) - 1)]) for i, item in enumerate(value))
    if not isinstance(value, dict):
        return value
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        return hint(**{name: _rebuilt(item, hints.get(name)) for name, item in value.items()})
    return {name: _rebuilt(item, inner[-1]) for name, item in value.items()}
