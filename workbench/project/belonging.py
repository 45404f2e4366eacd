"""Verdicts and fixes belong to their input. They are set aside when it goes, and return with it.

An input is told by its *identity*: the fingerprint of its content when it was first loaded, which
revising it does not change. The ledger is a part like any other, so undo restores it too.
"""

from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from typing import Any

from workbench.core.errors import UnreadableFile
from workbench.project.storage.fingerprints import lasting_fingerprint

LEDGER = ".inputs"

BELONGINGS: dict[tuple[str, ...], tuple[str, tuple[str, ...]]] = {
    ("review:completeness",): ("verdicts on missing facts", ("ontology",)),
    ("review:context",): ("verdicts on the cross table", ("context",)),
    ("review:axioms",): ("verdicts on axioms", ("ontology",)),
    ("review:matching",): ("verdicts on matches", ("ontology", "other_ontology")),
    ("learning", "fixes", "table"): ("fixes to the table's columns", ("table",)),
    ("learning", "fixes", "ontology"): ("fixes to the ontology's cases", ("ontology",)),
    ("posteriors",): ("posteriors", ("ontology",)),
}
"""A part, or a path of keys into one: what to call it, and the inputs that it belongs to."""

INPUTS = {part for _, inputs in BELONGINGS.values() for part in inputs}

Getter = Callable[[str], Any]


def identity(get: Getter, part: str) -> str:
    """Which input a part holds, whatever revisions it has had. Empty if there is none."""
    return (get(LEDGER) or {}).get("revised", {}).get(part) or _content(get, part)


def moved_along(
    get: Getter, changes: Mapping[str, Any], revised: Collection[str]
) -> tuple[dict[str, Any], list[str]]:
    """The further changes that these bring about, and a sentence on each for the user."""
    if not (touched := INPUTS & changes.keys()):
        return {}, []
    ledger = {"revised": {}, "versions": {}, "aside": {}} | (get(LEDGER) or {})
    known = deepcopy(ledger)
    before, after = {}, {}
    for part in touched:
        before[part], content = identity(get, part), _content(changes.get, part)
        if part in revised and content and before[part]:
            ledger["versions"][content] = before[part]
        after[part] = ledger["versions"].get(content, content)
        ledger["revised"].pop(part, None)
        if after[part] != content:
            ledger["revised"][part] = after[part]
    more: dict[str, Any] = {}
    remarks = []
    for (part, *keys), (title, inputs) in BELONGINGS.items():
        if all(before.get(name) == after.get(name) for name in inputs):
            continue
        for name in set(inputs) - before.keys():
            before[name] = after[name] = identity(get, name)
        old, new = (
            " ".join([part, *keys, *(side[name] for name in inputs)]) for side in (before, after)
        )
        whole = more.get(part, changes[part] if part in changes else get(part))
        leaving, back = _at(get(part), keys), ledger["aside"].pop(new, None)
        if leaving:
            ledger["aside"][old] = leaving
            remarks.append(f"The {title} are set aside. They return with their input.")
        if (leaving or back) and _at(whole, keys) == leaving:  # Else they came with the new input.
            more[part] = _with(whole, keys, back)
            remarks += [f"The earlier {title} are back."] * bool(back)
    return more | ({LEDGER: ledger} if ledger != known else {}), remarks


def _content(get: Getter, part: str) -> str:
    try:
        return "" if (value := get(part)) is None else lasting_fingerprint(value)
    except UnreadableFile:
        return "damaged"


def _at(value: Any, keys: list[str]) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value


def _with(whole: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    whole = whole or {}
    changed = {**whole, keys[0]: _with(whole.get(keys[0]), keys[1:], value)}
    return {key: held for key, held in changed.items() if held is not None or key != keys[0]}
