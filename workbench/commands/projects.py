"""The commands that work on a project: starting the app, report and calculator."""

import os
from argparse import Namespace
from pathlib import Path

import workbench as wb
from workbench.commands.inputs import model_in, project_at
from workbench.commands.terminal import progress_bar, say

_PACKAGE = Path(wb.__file__).parent


def launch(options: Namespace) -> None:
    if options.project:
        os.environ["WORKBENCH_PROJECT"] = str(_folder(options.project))
    from streamlit.web.cli import main

    # A checkout has the app beside the package, and a wheel carries it inside.
    in_checkout = (_PACKAGE.parent / "pyproject.toml").exists()
    app = (_PACKAGE.parent if in_checkout else _PACKAGE / "_app") / "app.py"
    flags = ["--server.headless=true"] if options.no_browser else []
    flags += [f"--server.port={options.port}"] if options.port else []
    main(["run", str(app), *flags])


def report(options: Namespace) -> None:
    with progress_bar() as progress:
        wb.save_report(project_at(options.project), options.output, progress=progress)


def calculator(options: Namespace) -> None:
    from workbench.bayes.board.calculator import write_calculator
    from workbench.project.report.calculator import project_calculator

    if not Path(options.model).is_dir():
        network = model_in(options.model)[0]
        wb.save_calculator(network, options.output, target=options.target, state=options.state)
    else:
        made = project_calculator(wb.Project(options.model), options.target, options.state)
        write_calculator(options.output, made.page)
        say(*made.omissions)


def _folder(name: str) -> Path:
    """A path to a new or empty folder starts a project there; a bare word never does."""
    from workbench.project.storage.part_files import is_own

    path = Path(name).expanduser()
    new = path.name != name and not path.exists()
    empty = all(map(is_own, path.iterdir())) if path.is_dir() else new
    return (wb.Project.create(path) if empty else project_at(name)).folder
