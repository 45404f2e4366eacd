"""What an example is, and how one is found."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from workbench.core.arguments import checked
from workbench.core.errors import UnknownName

DATA = Path(__file__).with_name("data")
FIRST = "tumour"


@dataclass(frozen=True, repr=False)
class Example:
    """The parts of a project, ready made. A part is also an attribute: ``example.ontology``."""

    title: str
    description: str
    parts: Mapping[str, Any]

    def __getattr__(self, part: str) -> Any:
        if part not in vars(self).get("parts", ()):
            raise AttributeError(f"This example has no {part}.")
        return self.parts[part]

    def __repr__(self) -> str:
        return f"<Example {self.title!r} with {', '.join(self.parts)}>"


def example_names() -> list[str]:
    """Every module here with a ``load()`` is an example, and has a TITLE, DESCRIPTION and PAGE."""
    modules = {module.name for module in pkgutil.iter_modules([str(DATA.parent)])}
    return sorted(modules - {"example", "data"}, key=lambda name: (name != FIRST, name))


def describe_example(name: str) -> tuple[str, str, str]:
    """An example's title, description and first page, without building it."""
    module = import_module(f"workbench.examples.{name}")
    return module.TITLE, module.DESCRIPTION, module.PAGE


@checked
def load_example(name: str = FIRST) -> Example:
    """A built-in example. None needs a download.

    ``name``: "tumour", "cancer", "wine", "animals", "wildlife", "clinics" or "wards".

    Returns the ``.parts`` of a project, each also an attribute, such as ``.ontology``.

    >>> import workbench as wb
    >>> wb.load_example("cancer")
    <Example 'Metastatic cancer' with ontology, network, scenarios>
    """
    if name not in example_names():
        raise UnknownName("example", name, example_names())
    return import_module(f"workbench.examples.{name}").load()
