"""Verdicts and fixes belong to their input. They are set aside when it goes, and return with it.

An input is told by its *identity*: the fingerprint of its content when it was first loaded, which
revising it does not change. The ledger is a part like any other, so undo restores it too.
"""

from collections.abc import Callable, Collection
from copy import deepcopy
from functools import cache
from typing import Any

from workbench.project.following.step import Draft
from workbench.project.storage.fingerprints import lasting_fingerprint

LEDGER = ".inputs"

BELONGINGS: dict[tuple[str, ...], tuple[str, tuple[str, ...]]] = {
    ("review:completeness",): ("verdicts on missing facts", ("ontology",)),
    ("review:completeness of the table",): ("verdicts on the cross table", ("context",)),
    ("review:axioms",): ("verdicts on axioms", ("ontology",)),
    ("review:matching",): ("verdicts on matches", ("ontology", "other_ontology")),
    ("learning", "fixes", "table"): ("fixes to the table's columns", ("table",)),
    ("learning", "fixes", "ontology"): ("fixes to the ontology's cases", ("ontology",)),
    ("posteriors",): ("posteriors", ("ontology",)),
}
"""A part, or a path of keys into one: what to call it, and the inputs that it belongs to."""

INPUTS = {part for _, inputs in BELONGINGS.values() for part in inputs}


def follow(draft: Draft, revised: Collection[str]) -> None:
    """Exchange the belongings of the inputs that go for those of the inputs that come."""
    if not (touched := INPUTS & draft.given):
        return
    ledger = {"revised": {}, "versions": {}, "aside": {}} | (draft.before(LEDGER) or {})
    known = deepcopy(ledger)

    @cache
    def before(part: str) -> str:
        return known["revised"].get(part) or _content(draft.before(part))

    after = {}
    for part in touched:
        content = _content(draft.parts[part])
        if part in revised and content and before(part):
            ledger["versions"][content] = before(part)
        after[part] = ledger["versions"].get(content, content)
        ledger["revised"].pop(part, None)
        if after[part] != content:
            ledger["revised"][part] = after[part]
    left, returned = [], []
    for (part, *keys), (title, inputs) in BELONGINGS.items():
        if all(before(name) == after[name] for name in touched.intersection(inputs)):
            continue
        old = " ".join([part, *keys, *map(before, inputs)])
        new = " ".join([part, *keys, *(after[n] if n in after else before(n) for n in inputs)])
        leaving, back = _at(draft.before(part), keys), ledger["aside"].pop(new, None)
        if _holds_anything(leaving):
            if back is None and not all(map(before, inputs)):
                continue  # It was made ahead of its input.
            ledger["aside"][old] = leaving
            left.append(title)
        if (leaving or back) and _at(draft.after(part), keys) == leaving:  # Else they came with it.
            draft.parts[part] = _with(draft.after(part), keys, back)
            returned += [title] * bool(back)
    if left:
        draft.remarks.append(f"Set aside until their input returns: your {', '.join(left)}.")
    if returned:
        draft.remarks.append(f"Back with their input: your {', '.join(returned)}.")
    if ledger != known:
        draft.parts[LEDGER] = ledger


def change_aside(draft: Draft, path: tuple[str, ...], change: Callable[[Any], Any]) -> None:
    """Keep what is set aside from one path in step with the rest of the project."""
    ledger = draft.after(LEDGER) or {"aside": {}}
    if keys := [key for key in ledger["aside"] if key.startswith(" ".join([*path, ""]))]:
        changed = {key: change(ledger["aside"][key]) for key in keys}
        draft.parts[LEDGER] = {**ledger, "aside": ledger["aside"] | changed}


def _content(value: object) -> str:
    return "" if value is None else lasting_fingerprint(value)


def _holds_anything(value: Any) -> bool:
    return any(value.values()) if isinstance(value, dict) else bool(value)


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
