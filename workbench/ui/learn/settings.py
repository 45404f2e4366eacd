"""Saving the user's choices about learning in the project."""

from collections.abc import Mapping
from typing import Any

from workbench.project.learning import Cases, with_fix
from workbench.ui import session
from workbench.ui.controls.fields import Save


def stored() -> dict[str, Any]:
    return session.project().get("learning", {})


def saving(name: str) -> tuple[Save, str]:
    """The ``save`` and the key of a field for the setting ``name``."""
    return lambda value: session.update("learning", {name: value}), f"learn:{name}"


def set_option(label: str, name: str, value: object) -> None:
    """A keyword of ``learn``; None leaves it to its default."""
    options = {**stored().get("options", {}), name: value}
    kept = {key: own for key, own in options.items() if own is not None}
    session.update("learning", {"options": kept}, f"Change the setting “{label}”")


def fixes_now(cases: Cases, kind: str) -> dict[str, Any]:
    """For a callback, since another fix may have been made after ``cases`` were read."""
    return stored().get("fixes", {}).get(cases.source, {}).get(kind, {})


def fix(cases: Cases, fixes: Mapping[str, Mapping[str, Any]], note: str = "Fix the cases") -> None:
    """Add ``fixes``, in the form that ``learn`` takes, to those made so far."""
    settings = stored()
    for kind, changes in fixes.items():
        settings = with_fix(settings, cases.source, kind, joined(fixes_now(cases, kind), changes))
    session.update("learning", settings, note)


def joined(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Two sets of fixes as one.

    >>> joined({"values": {"a": {"?": None}}}, {"values": {"a": {"y": "yes"}}})
    {'values': {'a': {'?': None, 'y': 'yes'}}}
    """
    both = dict(old)
    for name, value in new.items():
        if isinstance(value, Mapping):
            value = joined(old.get(name, {}), value)
        elif isinstance(value, list):
            value = list(dict.fromkeys([*old.get(name, []), *value]))
        both[name] = value
    return both


def forget_value(cases: Cases, node: str, text: str) -> None:
    others = {
        own: to for own, to in fixes_now(cases, "values").get(node, {}).items() if own != text
    }
    settings = with_fix(stored(), cases.source, "values", {node: others})
    session.update("learning", settings, f"Forget what “{text}” means")


def forget_fixes(cases: Cases) -> None:
    fixes = {**stored().get("fixes", {}), cases.source: {}}
    session.update("learning", {"fixes": fixes}, "Forget the fixes")
