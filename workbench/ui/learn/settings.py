"""Saving the user's choices about learning in the project."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from workbench.project.learning import Cases, with_fix
from workbench.ui import session, widgets


def key(name: str) -> str:
    """A key for a widget that mirrors the project, so that it follows undo and other tabs."""
    versions = (session.project().version(part) for part in ("learning", "network", "table"))
    return f"learn:{name}:{':'.join(versions)}"


def value(name: str) -> Any:
    """In a callback, what the widget with ``key(name)`` holds."""
    return st.session_state[key(name)]


def stored() -> dict[str, Any]:
    return session.project().get("learning", {})


def saving(name: str) -> dict[str, Any]:
    """The keywords that make a widget save itself as the setting ``name``."""
    return widgets.setting("learning", name)


def fix(cases: Cases, kind: str, changes: Mapping[str, Any]) -> None:
    session.update("learning", with_fix(stored(), cases.source, kind, changes))


def forget_fixes(cases: Cases) -> None:
    session.update("learning", {"fixes": {**stored().get("fixes", {}), cases.source: {}}})
