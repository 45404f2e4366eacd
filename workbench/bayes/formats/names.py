"""Names that a format cannot spell.

They are written as identifiers that any program reads, and a note in the file keeps the originals.
The note is JSON: ``name``, ``objective``, ``target``, ``origin`` and ``nodes``, which gives by
identifier each node's ``name``, ``label``, ``comment`` and ``states`` (by identifier), where they
differ, and its ``bins``, ``seen``, ``cost`` and a utility's ``unit``. ``unplaced`` is a hash of
positions that nobody chose.
"""

import json
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from workbench.bayes.formats import intervals
from workbench.bayes.formats.parsed_nodes import Draft, Malformed
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.node import CHANCE, node_as_given
from workbench.bayes.model.positions import for_file
from workbench.core.errors import WorkbenchError

NOTE = "workbench"
"""The word that marks the note."""
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, WorkbenchError)
_DAMAGED = f"its note marked {NOTE!r} is damaged. Delete that line."
_SIGNS = {"<": "lt_", ">": "gt_", "=": "eq_", "+": "_plus", "%": "_percent"}


class Spelling(NamedTuple):
    """Patterns for the node names, state names and free text that a format can hold."""

    node: str
    state: str
    text: str


def respelled(net: Network, spelling: Spelling) -> tuple[Network, str]:
    """The network as the format can spell it, and the note that leads back."""
    ids = _identifiers(list(net.diagram), spelling.node, "node")
    # Some programs name nodes after their labels, and fail on two alike.
    shown = Counter([*ids.values(), *(node.label for node in net.diagram.values())])
    nodes, originals = [], {}
    for node in net.diagram.values():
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
        if bins := intervals.bins_of(node):
            original["bins"] = dict(zip(states.values(), bins, strict=True))
        if node.seen:
            original["seen"] = node.seen
        if node.cost:
            original["cost"] = node.cost
        if node.unit and node.kind != CHANCE:
            original["unit"] = node.unit
        if original:
            originals[ids[node.name]] = original
        parents = tuple(ids[parent] for parent in node.parents)
        nodes.append(
            replace(
                node, name=ids[node.name], states=tuple(states.values()), parents=parents, **changes
            )
        )
    placed = any(node.position for node in nodes)
    details = {
        "name": net.name,
        "objective": net.objective,
        "target": net.target,
        "origin": net.origin,
        "unplaced": not placed and _hash(for_file({node.name: node for node in nodes})),
        "nodes": originals,
    }
    name = _identifiers([net.name], spelling.node, "network")[net.name]
    return Network(nodes, name=name), json.dumps({key: v for key, v in details.items() if v})


def note_in(text: str, comment: str) -> str:
    """The note in a text whose comments start so."""
    mark = f"{comment} {NOTE} "
    start = text.find(mark)
    return "" if start < 0 else text[start + len(mark) :].partition("\n")[0].strip()


def restored(draft: Draft) -> dict[str, Any]:
    """Put back into a draft what its note holds. Gives the keywords for its network."""
    if not draft.note:
        return {"objective": draft.description}
    try:
        details = json.loads(draft.note)
        places = {each.name: each.position or (0, 0) for each in draft.variables}
        if details.get("unplaced") == _hash(places):  # Else someone has moved them since.
            for variable in draft.variables:
                variable.position = None
        origin = details.get("origin", "")
        return {
            "objective": str(details.get("objective", draft.description)),
            "origin": origin if json.loads(origin or "{}").keys() else "",
            "originals": dict(details.get("nodes", {})),
            **{key: str(details[key]) for key in ("name", "target") if key in details},
        }
    except _DAMAGE as error:
        raise Malformed(_DAMAGED) from error


def network_of(nodes: list[Node], name: str, details: dict[str, Any]) -> Network:
    """The network of a file's nodes, under the original names if ``details`` has any."""
    if originals := details.pop("originals", None):
        try:
            names = {key: str(original.get("name", key)) for key, original in originals.items()}
            nodes = [_restored(node, originals.get(node.name, {}), names) for node in nodes]
        except _DAMAGE as error:
            raise Malformed(_DAMAGED) from error
    if "target" in details and all(n.name != details["target"] or n.kind != CHANCE for n in nodes):
        del details["target"]
    details.setdefault("name", name)
    return Network(nodes, **details)


def _restored(node: Node, original: dict[str, Any], names: dict[str, str]) -> Node:
    if not original and names.keys().isdisjoint(node.parents):
        return node
    noted, own = original.get("bins", {}), intervals.bins_of(node)
    bins = [tuple(noted[state]) for state in node.states] if noted.keys() == {*node.states} else own
    if own and intervals.edges_of(own) != intervals.edges_of(bins):  # Edited in another program.
        bins = own
    states, seen = original.get("states", {}), original.get("seen")
    changes = {
        "name": names.get(node.name, node.name),
        "states": tuple([str(states.get(state, state)) for state in node.states]),
        "parents": tuple([names.get(parent, parent) for parent in node.parents]),
        "label": node.label or str(original.get("label", "")),
        "comment": node.comment or str(original.get("comment", "")),
        "memberships": intervals.memberships(bins),
        "cost": max(float(original.get("cost", 0)), 0.0),
        "unit": node.unit or str(original.get("unit", "")),
        "seen": (float(seen[0]), float(seen[1])) if seen else None,
    }
    return node_as_given(vars(node) | changes, rows_sum_to_one=False)


def _hash(places: Mapping[str, tuple[float, float]]) -> int:
    return zlib.crc32(repr([(int(x), int(y)) for _, (x, y) in sorted(places.items())]).encode())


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
        yield from (plain, f"{kind}_{plain}", plain[:30])
    yield from (f"{kind}_{number}" for number in count(place))
