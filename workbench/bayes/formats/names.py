"""Names that a format cannot spell.

They are written as identifiers that any program reads, and a note in the file keeps the originals.
The note is JSON: ``name``, ``objective``, ``target`` and ``nodes``, which gives by identifier each
node's ``name``, ``label``, ``comment`` and ``states`` (by identifier), where they differ.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from workbench.bayes.formats.parsed_nodes import Malformed
from workbench.bayes.model.network import Network, Node

NOTE = "workbench"
"""The word that marks the note."""
_SIGNS = {"<": "lt_", ">": "gt_", "=": "eq_", "+": "_plus", "%": "_percent"}


class Spelling(NamedTuple):
    """Patterns for the node names, state names and free text that a format can hold."""

    node: str
    state: str
    text: str


def respelled(net: Network, spelling: Spelling) -> tuple[Network, str]:
    """The network as the format can spell it, and the note that leads back."""
    ids = _identifiers(list(net.nodes), spelling.node, "node")
    # Some programs name nodes after their labels, and fail on two alike.
    shown = Counter([*ids.values(), *(node.label for node in net.nodes.values())])
    nodes, originals = [], {}
    for node in net.nodes.values():
        states = _identifiers(node.states, spelling.state, "state")
        texts = {"label": node.label, "comment": node.comment}
        original: dict[str, Any] = {
            key: text
            for key, text in texts.items()
            if text
            and (not re.fullmatch(spelling.text, text) or (key == "label" and shown[text] > 1))
        }
        changes: dict[str, Any] = dict.fromkeys(original, "")
        if ids[node.name] != node.name:
            original["name"] = node.name
        if renamed := {new: old for old, new in states.items() if new != old}:
            original["states"] = renamed
        if original:
            originals[ids[node.name]] = original
        parents = tuple(ids[parent] for parent in node.parents)
        nodes.append(
            replace(
                node, name=ids[node.name], states=tuple(states.values()), parents=parents, **changes
            )
        )
    details = {
        "name": net.name,
        "objective": net.objective,
        "target": net.target,
        "nodes": originals,
    }
    name = _identifiers([net.name], spelling.node, "network")[net.name]
    return Network(nodes, name=name), json.dumps({key: v for key, v in details.items() if v})


def restored(nodes: list[Node], note: str, name: str) -> Network:
    """The network of a file's nodes, under the original names if the file has a note."""
    try:
        details = json.loads(note or "{}")
        originals = details.get("nodes", {})
        names = {key: str(original.get("name", key)) for key, original in originals.items()}
        nodes = (
            [_restored(node, originals.get(node.name, {}), names) for node in nodes]
            if names
            else nodes
        )
    except (ValueError, AttributeError, RecursionError) as error:
        raise Malformed(f"its note marked {NOTE!r} is damaged. Delete that line.") from error
    target = next((node.name for node in nodes if node.name == details.get("target")), None)
    objective = str(details.get("objective", ""))
    return Network(nodes, name=str(details.get("name", name)), objective=objective, target=target)


def _restored(node: Node, original: dict[str, Any], names: dict[str, str]) -> Node:
    return replace(
        node,
        name=names.get(node.name, node.name),
        states=tuple(original.get("states", {}).get(state, state) for state in node.states),
        parents=tuple(names.get(parent, parent) for parent in node.parents),
        label=node.label or str(original.get("label", "")),
        comment=node.comment or str(original.get("comment", "")),
    )


def _identifiers(names: Sequence[str], allowed: str, kind: str) -> dict[str, str]:
    """A distinct identifier for each name: the name itself, if it is allowed."""
    fits = re.compile(allowed).fullmatch
    taken = set(filter(fits, names))
    ids = {}
    for place, name in enumerate(names, 1):
        if fits(name):
            ids[name] = name
        else:
            ids[name] = next(
                new for new in _candidates(name, kind, place) if fits(new) and new not in taken
            )
            taken.add(ids[name])
    return ids


def _candidates(name: str, kind: str, place: int) -> Iterable[str]:
    spelled = unicodedata.normalize("NFKD", name.translate(str.maketrans(_SIGNS)))
    plain = "_".join(re.findall("[A-Za-z0-9]+", spelled.encode("ascii", "ignore").decode()))
    if plain:
        yield from (plain, f"{kind}_{plain}")
    yield from (f"{kind}_{number}" for number in count(place))
