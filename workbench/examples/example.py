"""What an example is, and how one is found."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.arguments import checked
from workbench.core.errors import UnknownName

if TYPE_CHECKING:
    from workbench.ontology.store import Ontology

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
    """Every module here is an example, with a TITLE, DESCRIPTION, PAGE and ``parts()``."""
    modules = {module.name for module in pkgutil.iter_modules([str(DATA.parent)])}
    return sorted(modules - {"example", "data"}, key=lambda name: (name != FIRST, name))


def describe_example(name: str) -> tuple[str, str, str]:
    """An example's title, description and first page, without building it."""
    module = import_module(f"workbench.examples.{name}")
    return module.TITLE, module.DESCRIPTION, module.PAGE


@checked
def load_example(name: str = FIRST) -> Example:
    """A built-in example. None needs a download.

    ``name``: "tumour" or "cancer" (a network over an ontology), "wine" (fuzzy terms), "animals" or
    "wildlife" (missing facts), "clinics" (two ontologies to match), "wards" (axioms to learn) or
    "visits" (patients with several visits each).

    Returns an object with an attribute for each part that the example has, such as ``ontology``
    and ``network``. Its ``parts`` holds them all, and its ``description`` tells the story.

    >>> import workbench as wb
    >>> wb.load_example("cancer")
    <Example 'Metastatic cancer' with ontology, network, scenarios>
    """
    if name not in example_names():
        raise UnknownName("example", name, example_names())
    module = import_module(f"workbench.examples.{name}")
    return Example(module.TITLE, module.DESCRIPTION, module.parts())


def example_ontology(name: str) -> "Ontology":
    """One of the Turtle files in ``DATA``. Listing the examples need not import their readers."""
    from workbench.fuzzy.loading import load_ontology

    return load_ontology(DATA / f"{name}.ttl")
