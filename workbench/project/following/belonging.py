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
_EMPTY: dict[str, Any] = {"revised": {}, "versions": {}, "aside": {}}
"""The identity of each revised part, that of each revision's content, and what is set aside."""
_ANY = "*"

BELONGINGS: dict[tuple[str, ...], tuple[str, tuple[str, ...]]] = {
    ("review:completeness",): ("verdicts on missing facts", ("ontology",)),
    ("review:completeness of the table",): ("verdicts on the cross table", ("context",)),
    ("review:exploration",): ("answers to questions", ("ontology",)),
    ("review:exploration of the table",): ("answers about the cross table", ("context",)),
    ("exploration",): ("choices of what to ask about", ("ontology",)),
    ("exploration of the table",): ("choices of attributes to ask about", ("context",)),
    ("review:axioms",): ("verdicts on axioms", ("ontology",)),
    ("review:definitions",): ("verdicts on definitions", ("ontology",)),
    ("review:matching",): ("verdicts on matches", ("ontology", "other_ontology")),
    ("learning", "fixes", "table"): ("fixes to the table's columns", ("table",)),
    ("learning", "fixes", "table_to_score"): ("fixes to the scored table", ("table_to_score",)),
    ("learning", "fixes", "ontology"): ("fixes to the ontology's cases", ("ontology",)),
    ("start",): ("descriptions of the table's columns", ("table",)),
    ("posteriors",): ("posteriors", ("ontology",)),
}
"""A part, or a path of keys into one: what to call it, and the inputs that it belongs to."""

INPUTS = {part for _, inputs in BELONGINGS.values() for part in inputs}


def follow(draft: Draft, revised: Collection[str]) -> None:
    """Exchange the belongings of the inputs that go for those of the inputs that come."""
    if not (touched := INPUTS & draft.parts.keys()):
        return
    known = _EMPTY | (draft.before(LEDGER) or {})
    ledger = deepcopy(known)

    @cache
    def before(part: str) -> str:
        return identity(draft.before, part)

    after = {
        part: _identify(ledger, part, draft.parts[part], before(part) if part in revised else "")
        for part in touched
    }
    left, returned = [], []
    for path, (title, inputs) in BELONGINGS.items():
        if all(before(name) == after[name] for name in touched.intersection(inputs)):
            continue
        part, *keys = path
        old = _key(path, *map(before, inputs))
        new = _key(path, *(after[name] if name in after else before(name) for name in inputs))
        leaving, back = _at(draft.before(part), keys), ledger["aside"].pop(new, None)
        first = ledger["aside"].get(_key(path, _ANY))
        if _holds_anything(leaving):
            if back is None and not all(map(before, inputs)):
                continue  # It was made ahead of its input.
            ledger["aside"][old] = leaving
            left += [title] * (leaving != first)
        coming = back or (first if all(after.values()) else None)
        if (leaving or coming) and _at(draft.after(part), keys) == leaving:  # Else it brought some.
            draft.parts[part] = _with(draft.after(part), keys, coming)
            returned += [title] * bool(back and back != first)
    if left:
        draft.remarks.append(f"Set aside until their input returns: your {', '.join(left)}.")
    if returned:
        draft.remarks.append(f"Back with their input: your {', '.join(returned)}.")
    if ledger != known:
        draft.parts[LEDGER] = ledger


def identity(get: Callable[[str], Any], part: str) -> str:
    """Which input a part holds, whatever revisions it has had."""
    return (get(LEDGER) or {}).get("revised", {}).get(part) or _content(get(part))


def change_aside(draft: Draft, path: tuple[str, ...], change: Callable[[Any], Any]) -> None:
    """Keep in step what is set aside from a path, and what a new input will start with."""
    ledger = _EMPTY | (draft.after(LEDGER) or {})
    aside = {_key(path, _ANY): {}} | ledger["aside"]
    changed = {key: change(aside[key]) for key in aside if key.startswith(_key(path, ""))}
    kept = {key: held for key, held in (aside | changed).items() if _holds_anything(held)}
    if kept != ledger["aside"]:
        draft.parts[LEDGER] = {**ledger, "aside": kept}


def _identify(ledger: dict[str, Any], part: str, value: object, revision_of: str) -> str:
    """The identity of a part's new value, which is entered in the ledger."""
    if (content := _content(value)) and revision_of:
        ledger["versions"][content] = revision_of
    identity = ledger["versions"].get(content, content)
    ledger["revised"].pop(part, None)
    if identity != content:
        ledger["revised"][part] = identity
    return identity


def _key(path: tuple[str, ...], *identities: str) -> str:
    return "/".join([*path, *identities])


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
