"""A browser tab's project, and the results that it keeps between runs of a page."""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar

import streamlit as st

from workbench.bayes.model.network import Network
from workbench.examples.example import FIRST, load_example
from workbench.project.project import Change, Project
from workbench.project.results import Kept
from workbench.project.storage.fingerprints import fingerprint
from workbench.project.workspace import Workspace
from workbench.ui.text import md

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_first_visit = Lock()
_KEPT_CALLS = 4


def project() -> Project:
    """This tab's project: the one in its address, or else the default."""
    if "project" not in st.session_state:
        workspace, wanted = Workspace(), st.query_params.get("project")
        known = wanted in workspace.names()
        st.session_state.project = workspace.open(str(wanted)) if known else default_project()
        if wanted and not known:
            notify(f"There is no project {wanted!r} here, so this is {project().name!r}.")
    return st.session_state.project


def default_project() -> Project:
    """The one that the command named, or the one last used, or a new example."""
    if given := os.environ.get("WORKBENCH_PROJECT"):
        return Project(given)
    with _first_visit:
        workspace = Workspace()
        names = workspace.names()
        return workspace.open(next(iter(names))) if names else from_example(FIRST)


def from_example(name: str) -> Project:
    """A new project that holds a copy of an example."""
    example = load_example(name)
    return Workspace().create(example.title, {**example.parts, "about": example.description})


def switch_to(other: Project) -> None:
    """Open another project, forgetting every widget and result of this one."""
    st.session_state.clear()
    st.session_state.project = other


def edit(note: str, /, **parts: Any) -> Change:
    """Send the project one action of the user's, as one step, and tell them what followed."""
    return _told(project().save(note, **parts))


def revise(note: str, /, **parts: Any) -> Change:
    """The same for an edit of the present ontology or table, which keeps its verdicts and fixes."""
    return _told(project().revise(note, **parts))


def undo() -> None:
    """The second click of a double click may find nothing left, which is no mistake."""
    if project().undo_note() is not None:
        project().undo()


def redo() -> None:
    if project().redo_note() is not None:
        project().redo()


def _told(change: Change) -> Change:
    for remark in change.remarks:
        notify(remark)
    return change


def update(part: str, changes: Mapping[str, Any], note: str = "") -> None:
    """Change some values in a part that is a dictionary, as one step, and keep its others."""
    note = note or f"Change {' and '.join(changes)} in {part}".replace("_", " ")
    edit(note, **{part: {**project().get(part, {}), **changes}})


def remember(part: str, changes: Mapping[str, Any]) -> None:
    """The same for what is merely in view, such as a chosen individual: this is no step."""
    project().remember(**{part: {**project().get(part, {}), **changes}})


def keep_in_step() -> None:
    """Start a run from what is on disk, and put the project in the address for a refresh."""
    current = project()
    if current.refresh():
        notify("Another tab changed this project. If your last edit is missing, make it again.")
        st.rerun()  # The click that started this run was made on the old state.
    key = current.folder.name if current.folder.parent == Workspace().folder else None
    if st.query_params.get("project") != key:
        st.query_params.from_dict({"project": key} if key else {})
    for message in st.session_state.pop("notices", []):
        st.toast(md(message), duration="long")


def notify(message: str) -> None:
    """Say something in the next run of the page, as after ``st.rerun()``. Plain text."""
    st.session_state.setdefault("notices", []).append(message)


def on_loopback() -> bool:
    """Whether only this machine can reach the app, so that its files may be offered."""
    return st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")


@st.cache_resource(show_spinner=False, max_entries=8)
def _memory_of(folder: str) -> dict[str, Any]:
    return {}


def _memory() -> dict[str, Any]:
    """Kept by project rather than by tab, so that a refresh keeps it."""
    return _memory_of(str(project().folder))


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Remember a function's last few results by the fingerprints of its arguments.

    Use it as a decorator, or in place: ``cached(wb.query)(net, evidence)``. Results are shared,
    not copied. As in Streamlit's caches, a keyword that starts with ``_`` is not compared.
    """
    name = f"{function.__module__}.{function.__qualname__}"
    name += getattr(getattr(function, "__code__", None), "co_filename", "")

    @wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        compared = {k: v for k, v in kwargs.items() if not k.startswith("_")}
        # A network's fingerprint ignores where its nodes stand, but a result may hold them.
        places = [
            n.position for net in args if isinstance(net, Network) for n in net.nodes.values()
        ]
        key = fingerprint([args, compared, repr(places)])
        calls = dict(_memory().get(name, {}))
        value = calls.pop(key) if key in calls else function(*args, **kwargs)
        _memory()[name] = dict([*calls.items(), (key, value)][-_KEPT_CALLS:])
        return value

    return remembering


class Job(Generic[Value]):
    """The result of something slow that the user starts. The project keeps it, with its inputs.

    ``inputs`` are named as the user should read them: ``Job("match", ontology=a, settings=s)``.
    """

    def __init__(self, name: str, **inputs: object) -> None:
        self._name, self._inputs = name, inputs
        self._kept = project().result(name, **inputs)

    def keep(self, result: Value) -> Value:
        project().keep(self._name, result, **self._inputs)
        self._kept = Kept(result)
        return result

    @property
    def result(self) -> Value | None:
        return self._kept.value

    @property
    def changed(self) -> list[str]:
        """The inputs that differ from those that gave the result."""
        return [name.replace("_", " ") for name in self._kept.changed]

    def mark_if_outdated(self) -> None:
        if self.changed:
            st.warning(
                f"**Out of date.** The {' and the '.join(self.changed)} changed after this was "
                "computed. Run it again.",
                icon=":material/history:",
            )
