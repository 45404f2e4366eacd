"""The small pieces from which every page is built."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.core.progress import Progress
from workbench.drawing.chrome import has_chrome
from workbench.drawing.graph import ENDINGS, Drawing
from workbench.drawing.saving import figure_bytes
from workbench.examples.example import describe_example
from workbench.project.workspace import file_stem
from workbench.ui import session
from workbench.ui.controls import fields
from workbench.ui.controls.actions import action as action
from workbench.ui.controls.actions import remedy as remedy
from workbench.ui.controls.fields import choose as choose
from workbench.ui.controls.uploads import upload as upload
from workbench.ui.failures import show_error
from workbench.ui.files.reading_report import show_reading
from workbench.ui.text import md

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure
    from streamlit.delta_generator import DeltaGenerator

    from workbench.bayes.model.network import Network
    from workbench.ontology.store import Ontology

_PROGRESS_SECONDS = 0.1


def heading(title: str, purpose: str) -> None:
    """A page's title, and one line on what the page is for."""
    st.title(title, anchor=False)
    st.caption(purpose)


def nothing_yet(message: str, page: str, action: str) -> NoReturn:
    """End a page that lacks its input, and point to the page that gives it."""
    st.info(message, icon=":material/info:")
    link_to(page, action)
    st.stop()


def no_ontology_yet() -> NoReturn:
    nothing_yet("This project has no ontology yet.", "ontology", "Load an ontology")


def link_to(page: str, action: str, icon: str = "arrow_forward") -> None:
    st.page_link(f"pages/{page}.py", label=action, icon=f":material/{icon}:")


@contextmanager
def problems_shown(key: str = "", **ways: Callable[[Any], object]) -> Iterator[None]:
    """Show a user's error in place, as :func:`show_error` does, and let the page go on."""
    try:
        yield
    except WorkbenchError as error:
        show_error(error, key, **ways)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A listener for a long job. Any click, such as on a Stop button, ends the job at a report."""
    slot, last = st.empty(), 0.0

    def report(share: float, step: str) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            slot.progress(min(max(share, 0.0), 1.0), md(step))

    try:
        yield report
    finally:
        slot.empty()


def picture_and_panel() -> list[DeltaGenerator]:
    """A wide column for a drawing, and a narrow one that goes below it in a small window."""
    with st.container(key="picture-and-panel"):
        return st.columns([7, 3])


def open_tab(titles: Sequence[str], key: str) -> tuple[str, DeltaGenerator]:
    """Tabs of which only the one in view is filled: gives its title and its container."""
    tabs = st.tabs(titles, key=key, on_change="rerun")
    return next((title, tab) for title, tab in zip(titles, tabs, strict=True) if tab.open)


def tabbed(panels: Mapping[str, Callable[..., Any]], key: str, *given: object) -> Any:
    """A tab for each panel. Calls the one in view with ``given``, and gives its result."""
    title, tab = open_tab(list(panels), key)
    with tab:
        return panels[title](*given)


def more(panels: Mapping[str, Callable[..., Any]], key: str) -> dict[str, Callable[..., Any]]:
    """One panel for :func:`tabbed` that holds these, which few people need."""
    return {"More": partial(tabbed, panels, key)}


def folded(title: str, panel: Callable[..., None], *given: object, **looks: Any) -> None:
    """An expander that calls its panel with ``given`` only while it is open."""
    if (fold := st.expander(title, on_change="rerun", **looks)).open:
        with fold:
            panel(*given)


def node_titles(network: Network, names: Iterable[str] | None = None) -> dict[str, str]:
    """The title of each of these nodes, or of all."""
    return {name: network.nodes[name].title for name in (network.nodes if names is None else names)}


def bar_column(title: str | None = None, form: str = "percent", **looks: Any) -> Any:
    """A table's column of probabilities or degrees, drawn as bars."""
    return st.column_config.ProgressColumn(title, format=form, min_value=0, max_value=1, **looks)


def chart(figure: Figure, key: str | None = None, *, savable: bool = True) -> None:
    options = {"displayModeBar": False}
    st.plotly_chart(figure, key=key, config=options, height=figure.layout.height or "content")
    if savable:
        name = key.split(":")[1] if key and ":" in key else "chart"
        save_menu(figure, name, key or f"chart:{hash(figure.to_json())}")


def save_menu(figure: Figure | Drawing, name: str, key: str) -> None:
    """Downloads of a chart or a drawing, in each format."""
    with st.popover("Save figure", icon=":material/image:", type="tertiary", key=f"{key}:save"):
        endings = list(ENDINGS)
        if not has_chrome():
            st.caption("Saving a chart or a PDF needs Chrome or Chromium where the workbench runs.")
            endings = [own for own in ENDINGS if own != ".pdf" and isinstance(figure, Drawing)]
        for ending in endings:
            content = partial(figure_bytes, figure, ending)
            download(ending[1:].upper(), content, name, ending, f"{key}:save{ending}")


def file_part(label: str, part: str, read: Callable[[Source], object], hint: str = "") -> None:
    """Choose the file for one part of the project, or remove the part."""
    project = session.project()

    def take(source: Source) -> None:
        session.edit(f"Load {file_name(source)}", **{part: read(source)})

    held = project.get(part)
    name = held.attrs.get("name", "") if hasattr(held, "attrs") else getattr(held, "name", "")
    upload(label, part, take, in_view=name, hint=hint)
    show_reading(held)
    if held is not None:
        remove = partial(session.edit, f"Remove {label.lower()}", **{part: None})
        action(f"Remove the {label.lower()}", remove, icon=":material/close:")


def setting(part: str, name: str) -> dict[str, Any]:
    """The keywords that make a widget a field for one name in a part of the project."""
    stored = session.project().get(part, {}).get(name)
    return fields.bound(f"{part}:{name}", stored, lambda new: session.update(part, {name: new}))


def lasting(key: str) -> dict[str, Any]:
    """The keywords that keep a widget's choice of view while other tabs and pages are shown."""
    return {"key": key, "persist_state": "session"}


def offer_example(name: str, label: str, key: str | None = None) -> None:
    """A button that opens an example as a new project, on the page that shows it best."""
    if st.button(label, key=key, icon=":material/lightbulb:"):
        session.switch_to(session.from_example(name))
        st.switch_page(f"pages/{describe_example(name)[2]}.py")


def download(
    label: str, content: Callable[[], bytes | str], name: str, ending: str, key: str | None = None
) -> None:
    """A download that is made only when clicked, outside the page's run: ``content`` must not
    call Streamlit or the session. ``name`` may be a user's text."""
    st.download_button(
        label,
        content,
        file_stem(name) + ending,
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def download_table(label: str, table: pd.DataFrame, name: str, key: str | None = None) -> None:
    """A CSV download in which no cell acts as a formula."""
    from workbench.tables import table_bytes

    download(label, lambda: table_bytes(table, ".csv"), name, ".csv", key)


def download_ontology(
    label: str, make: Callable[[], Ontology], name: str, ending: str, key: str | None = None
) -> None:
    from workbench.ontology.files.writing import ontology_bytes

    download(label, lambda: ontology_bytes(make(), ending), name, ending, key)


def python_lines(lines: Sequence[str]) -> None:
    """The lines that repeat a page's result, given ``wb`` and ``project``. Quote with ``!r``."""
    opening = [
        "import workbench as wb",
        "",
        f"project = wb.Project({str(session.project().folder)!r})",
    ]
    with st.expander("The same in Python", icon=":material/code:"):
        st.code("\n".join([*opening, *lines]), language="python")
