"""The report's sections as one HTML file."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pandas as pd
from jinja2 import Template
from markupsafe import Markup, escape
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.drawing.graph import Drawing
from workbench.project.project import Project
from workbench.project.report.sections import PAPER, SECTIONS, Blocks, Heading

_TEMPLATE = Path(__file__).with_name("page.html")


def report_html(project: Project, progress: Progress = silent) -> str:
    """The whole report. It loads nothing from elsewhere, and a section that fails says why."""
    sections = {}
    for done, (title, write) in enumerate(SECTIONS.items()):
        progress(done / len(SECTIONS), title)
        if blocks := list(_rendered(write(project))):
            sections[title] = blocks
    template = Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    plotly = Markup(get_plotlyjs())
    return template.render(name=project.name, today=date.today(), sections=sections, plotly=plotly)


@checked
def save_report(project: Project, path: str | Path, *, progress: Progress = silent) -> None:
    """Write the report of a ``project`` to a ``path``, as one HTML file that works offline.

    ``progress`` is called with the share done and the section at hand.

    >>> import workbench as wb
    >>> project = wb.Project.create("study", parts={"about": "Who should be screened?"})
    >>> wb.save_report(project, "report.html")
    >>> "Who should be screened?" in Path("report.html").read_text(encoding="utf-8")
    True
    """
    files.write_bytes(path, report_html(project, progress).encode())


def _rendered(blocks: Blocks) -> Iterator[Markup]:
    try:
        yield from map(_html, blocks)
    except WorkbenchError as error:
        yield _html(f"The rest of this section could not be computed. {error}")


def _html(block: object) -> Markup:
    match block:
        case Heading():
            return Markup("<h3>{}</h3>").format(block.text)
        case pd.DataFrame():
            titled = block.rename(columns=lambda name: str(name).replace("_", " ").capitalize())
            return Markup(
                titled.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format)
            )
        case Drawing():
            return Markup(block.fitted(*PAPER).svg)
        case Figure():
            chart = block.to_html(
                full_html=False, include_plotlyjs=False, config={"staticPlot": True}
            )
            return Markup(f"<figure>{chart}</figure>")
        case list():
            return Markup('<div class="grid">{}</div>').format(Markup().join(map(_html, block)))
    return Markup(f"<p>{escape(block)}</p>")
