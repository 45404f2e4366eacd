"""Names for nodes and states, from the names in an ontology."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.bayes.model.network import Node
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.words import split_name, unique_name
from workbench.fuzzy.term_names import is_numbered
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import lexical, local_name
from workbench.tables.cells import Key, cleaned, truth


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    found: list[str] = []
    for name in names:
        found.append(unique_name(name, found))
    return tuple(found)


def distinguished(onto: Ontology, node: Node, others: Mapping[str, Node]) -> Node:
    """The node under a name of its own, which tells its path if the plain name is taken."""
    if node.name not in others:
        return node
    if node.binding and node.binding.path:
        prefix = f"{way(onto, node.binding.path)}: "
        name = ".".join([*map(local_name, node.binding.path), node.name])
        node = replace(node, name=name, label=prefix + node.title.removeprefix(prefix))
    name = unique_name(node.name, others)
    return replace(node, name=name, label=node.title + name.removeprefix(node.name))


def way(onto: Ontology, path: Sequence[str]) -> str:
    """The properties that lead from a case to another individual, in words."""
    return ", ".join(title(onto, step) for step in path)


def title(onto: Ontology, iri: str) -> str:
    """An entity's label, or else its name as words: ``hasPeakRate`` gives "Peak rate"."""
    if (text := label(onto, iri)) != local_name(iri) or onto.value(iri, TABLE.column):
        return text
    parts = [_lower(word) for word in split_name(text)]
    text = " ".join(parts[1:] if len(parts) > 1 and parts[0] == "has" else parts)
    return text[:1].upper() + text[1:]


def in_sentence(text: str) -> str:
    """A title without the capital that it has only for standing first."""
    first, space, rest = text.partition(" ")
    return _lower(first) + space + rest


def short_names(onto: Ontology, iris: Sequence[str]) -> tuple[str, ...]:
    """What tells these entities apart: ``LowPrice`` and ``HighPrice`` give "low" and "high"."""
    parts = [[_lower(word) for word in split_name(label(onto, iri))] for iri in iris]
    shared = set.intersection(*map(set, parts or [[]]))
    if any(is_numbered(label(onto, iri)) for iri in iris):
        shared = set()
    short = [" ".join(word for word in part if word not in shared) for part in parts]
    if all(short) and len(set(short)) == len(short):
        return tuple(short)
    return distinct_names([" ".join(part) for part in parts])


def comparable(value: str) -> Key:
    """A literal or a state's name in a form in which ``1``, ``1.0`` and ``true`` are equal."""
    says = truth(text := lexical(value))
    return cleaned(text) if says is None else float(says)


def _lower(word: str) -> str:
    """Acronyms keep their capitals, also within a word.

    >>> [_lower(word) for word in ("Cotes", "DOr", "ECG")]
    ['cotes', 'DOr', 'ECG']
    """
    return word if sum(map(str.isupper, word)) > 1 or word.isupper() else word.lower()
